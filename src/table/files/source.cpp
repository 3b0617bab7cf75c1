#include "reconciler/table/source.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "darwin_core.hpp"
#include "encoding.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/text/fold.hpp"
#include "workbook.hpp"

namespace reconciler::table {
namespace {

using namespace std::string_view_literals;

struct OtherFormat {
  size_t offset;
  std::string_view signature, name, remedy;
};

constexpr std::string_view kSaveAs = "save the table as .xlsx or CSV", kUnpack = "unpack it first";
constexpr auto kOtherFormats = std::to_array<OtherFormat>({
    {0, "PAR1\x15", "a Parquet file", "export it as CSV"},
    {0, "ARROW1\0"sv, "an Arrow file", "export it as CSV"},
    {0, "SQLite format 3\0"sv, "an SQLite database", "export a table as CSV"},
    {0, "%PDF-", "a PDF document", kSaveAs},
    {0, "\xD0\xCF\x11\xE0", "an old .xls workbook, or one with a password", kSaveAs},
    {30, "mimetypeapplication/vnd.oasis", "an OpenDocument file, such as .ods", kSaveAs},
    {4, "1AY&SY", "compressed with bzip2", kUnpack},
    {0,
     "\xFD"
     "7zXZ",
     "compressed with xz", kUnpack},
    {0, "\x28\xB5\x2F\xFD", "compressed with Zstandard", kUnpack},
    {0, "7z\xBC\xAF", "a 7-Zip archive", kUnpack},
    {257, "ustar\0"sv, "a tar archive", kUnpack},
    {257, "ustar  \0"sv, "a tar archive", kUnpack},
});

void refuse_other_formats(std::string_view bytes, std::string_view name) {
  for (const OtherFormat& format : kOtherFormats) {
    if (!bytes.substr(std::min(format.offset, bytes.size())).starts_with(format.signature))
      continue;
    throw Error(Fault::BadInput, "{} is {}; {}", name, format.name, format.remedy);
  }
}

/// The only file, or the one that is `wanted`, with or without its folder.
std::string choose_file(const Zip& archive, const std::string& wanted) {
  std::vector<std::string> files = archive.files();
  if (files.empty()) throw Error(Fault::BadInput, "{} is an empty zip archive", archive.name());
  if (files.size() == 1) return files[0];
  if (std::ranges::count(files, wanted) == 1) return wanted;
  const auto fits = [&](const std::string& file) { return file.ends_with('/' + wanted); };
  if (std::ranges::count_if(files, fits) == 1) return *std::ranges::find_if(files, fits);
  const size_t count = files.size();
  files.resize(std::min<size_t>(count, 30));
  throw Error(Fault::BadInput, "{} is a zip archive of {} files; set sheet to one of: {}",
              archive.name(), count, fmt::join(files, ", "));
}

}  // namespace

std::string Origin::description() const {
  if (wrappers.empty() && !is_workbook && encoding == kUtf8) return {};
  std::string text =
      is_workbook ? fmt::format("the sheet '{}' of a workbook", sheet) : encoding + " text";
  for (auto wrapper = wrappers.rbegin(); wrapper != wrappers.rend(); ++wrapper) {
    text += " in " + *wrapper;
  }
  return text;
}

Source::Source(std::string_view bytes, std::string name, ReadOptions options)
    : text_(bytes), name_(std::move(name)), options_(std::move(options)) {
  unwrap();
}

Source::Source(const InputFile& file, std::string name, ReadOptions options)
    : text_(file.bytes()), name_(std::move(name)), options_(std::move(options)), file_(&file) {
  unwrap();
}

void Source::release(std::string_view part) const {
  if (file_ != nullptr && !part.empty()) file_->release(part);
}

void Source::unwrap() {
  constexpr size_t kMostWrappers = 2;
  refuse_other_formats(text_, name_);
  if (origin_.wrappers.size() > kMostWrappers) {
    throw Error(Fault::BadInput, "{} is packed more than twice; {}", name_, kUnpack);
  }
  if (text_.starts_with("PK\x03\x04") || text_.starts_with("PK\x05\x06")) return unzip();
  if (!text_.starts_with("\x1F\x8B")) return decode();
  origin_.wrappers.emplace_back("gzip");
  replace_text([&](const Sink& sink) {
    gunzip(text_, name_, limited(sink, options_.most_inflated_bytes, name_));
  });
  unwrap();
}

void Source::unzip() {
  // The archive reads the bytes that `replace_text` lets go.
  const auto packed = std::move(spooled_);
  const Zip archive(text_, name_, options_.most_inflated_bytes);
  origin_.is_part = true;
  if (is_office_document(archive)) {
    origin_.is_workbook = true;
    replace_text(
        [&](const Sink& sink) { write_workbook_as_csv(archive, options_, origin_, sink); });
    options_.delimiter = ',';
    return;
  }
  const auto core = options_.sheet.empty() ? DarwinCore::of(archive) : std::nullopt;
  const std::string file = core ? core->file : choose_file(archive, options_.sheet);
  if (archive.files().size() > 1) options_.sheet.clear();  // It has chosen the file.
  origin_.wrappers.push_back(
      fmt::format("'{}' of a {}", file, core ? "Darwin Core Archive" : "zip archive"));
  replace_text([&](const Sink& sink) { archive.inflate(file, sink); });
  if (!core) return unwrap();

  if (options_.encoding.empty()) options_.encoding = parse_encoding(core->encoding);
  decode();
  replace_text([&](const Sink& sink) { core->write_with_header(text_, sink); });
  origin_.warnings = core->warnings;
  options_.delimiter = core->dialect.delimiter;
  options_.has_quoting = core->dialect.has_quoting;
  options_.header = 1;
  options_.footer = options_.footer.value_or(0);
}

void Source::decode() {
  // "UTF-16" leaves the order of bytes to the mark.
  std::string encoding = marked_encoding(text_);
  if (!encoding.starts_with(options_.encoding)) encoding = options_.encoding;
  if (encoding.empty()) {
    // The line end shows that a last byte such as "é" is not the start of a longer character.
    const std::string_view part = first_part_beyond_ascii();
    encoding = detect_encoding(std::string(part) + (part.end() == text_.end() ? "\n" : ""));
  }
  origin_.encoding = encoding;
  if (encoding != kUtf8) {
    const Producer bytes = [&](const Sink& sink) { sink(text_); };
    replace_text(
        [&](const Sink& sink) { transcode(bytes, encoding, std::string(kUtf8), name_, sink); });
  }
  if (text_.substr(0, 64).find('\0') != std::string_view::npos) {
    throw Error(Fault::BadInput, "{} is binary data, and no table in {}", name_, encoding);
  }
}

// Up to there all encodings agree, and an accent may first come after a million rows.
std::string_view Source::first_part_beyond_ascii() const {
  constexpr size_t kReleasedBytes = size_t{16} << 20, kPartBytes = size_t{8} << 10;
  const size_t searched = std::min(text_.size(), options_.most_searched_bytes);
  for (size_t at = 0; at < searched; at += kPartBytes / 2) {
    if (!text::is_ascii(text_.substr(at, kPartBytes / 2))) return text_.substr(at, kPartBytes);
    if (at > 0 && at % kReleasedBytes == 0) release(text_.substr(0, at));
  }
  return text_.substr(0, 64);
}

void Source::replace_text(const Producer& produce) {
  auto next = std::make_unique<InputFile>(name_, produce);
  release(text_);
  spooled_ = std::move(next);
  file_ = spooled_.get();
  text_ = file_->bytes();
}

}  // namespace reconciler::table
