#include "reconciler/table/reader.hpp"

#include <simdjson.h>

#include <algorithm>

#include "delimited.hpp"
#include "json.hpp"
#include "reconciler/base/error.hpp"

namespace reconciler::table {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

void refuse_other_formats(std::string_view bytes, std::string_view name) {
  const auto refuse = [&](std::string_view kind, std::string_view remedy) {
    throw Error(Fault::BadInput, "{} is {}; {}", name, kind, remedy);
  };
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    refuse("a spreadsheet workbook or a zip archive", "save the table as CSV");
  }
  if (bytes.starts_with("\x1F\x8B")) refuse("compressed with gzip", "unpack it first");
  if (bytes.substr(0, 64).find('\0') != std::string_view::npos) {
    refuse("UTF-16 or binary data", "save the table as CSV in UTF-8");
  }
}

/// The start of the first row after `target`, given the start of an earlier row.
const char* next_cut(const Reader& reader, const char* row, const char* target) {
  if (row > target) return row;
  if (reader.layout().format == Format::Delimited) return Splitter(reader).row_after(row, target);
  const char* end = reader.bytes().end();
  try {
    while (row <= target && row != end) {
      row = json_record_after(reader, json_record_at(reader, row).end());
    }
  } catch (const Error&) {
    return end;  // The cursor reports it, after any earlier fault.
  }
  return row;
}

}  // namespace

Reader::Reader(std::string_view bytes, std::string name, ReadOptions options)
    : Reader(bytes, std::move(name), options, nullptr) {}

Reader::Reader(const InputFile& file, std::string name, ReadOptions options)
    : Reader(file.bytes(), std::move(name), options, &file) {}

Reader::Reader(std::string_view bytes, std::string name, ReadOptions options, const InputFile* file)
    : bytes_(bytes), name_(std::move(name)), options_(options), file_(file) {
  refuse_other_formats(bytes, name_);
  if (bytes.starts_with(kByteOrderMark)) bytes.remove_prefix(kByteOrderMark.size());
  std::optional<Layout> json = recognise_json(*this, bytes);
  layout_ = json ? *json : recognise_delimited(*this, bytes, options.delimiter);
  cuts_.push_back(layout_.body.begin());
  if (json) layout_.columns = json_columns(*this);
}

// Cutting on demand lets one thread find the next block while the others read theirs.
std::string_view Reader::block(size_t index) const {
  const std::lock_guard lock(mutex_);
  const std::string_view body = layout_.body;
  while (cuts_.size() < index + 2) {
    const size_t target = cuts_.size() * options_.block_bytes;
    cuts_.push_back(target < body.size() ? next_cut(*this, cuts_.back(), &body[target])
                                         : body.end());
  }
  return {cuts_[index], cuts_[index + 1]};
}

std::unique_ptr<Cursor> Reader::cursor() const {
  return layout_.format == Format::Delimited ? delimited_cursor(*this) : json_cursor(*this);
}

void Reader::release(std::string_view part) const {
  if (file_ != nullptr && !part.empty()) file_->release(part);
}

void Reader::require_utf8() const {
  if (simdjson::validate_utf8(bytes_)) return;
  std::string_view rest = bytes_;
  const auto line = [&] { return rest.substr(0, rest.find(layout_.newline)); };
  while (simdjson::validate_utf8(line())) rest.remove_prefix(line().size() + 1);
  fail(rest.data(), "this is not UTF-8; save the file as UTF-8");
}

size_t Reader::line_of(const char* position) const {
  return 1 + std::count(bytes_.begin(), position, layout_.newline);
}

void Reader::fail(const char* position, std::string_view problem) const {
  throw Error(Fault::BadInput, "{}, line {}: {}", name_, line_of(position), problem);
}

}  // namespace reconciler::table
