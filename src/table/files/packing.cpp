#include "packing.hpp"

#define ZLIB_CONST
#include <zip.h>
#include <zlib.h>

#include <algorithm>

#include "reconciler/base/error.hpp"

namespace reconciler::table {
namespace {

constexpr size_t kPackingStep = size_t{1} << 18;
constexpr int kGzipWindow = MAX_WBITS + 16;

/// Feeds `bytes` to `step`, which is zlib's inflate or deflate, and passes on all that comes out.
template <class Step>
void pump(z_stream& stream, std::string_view bytes, const Step& step, const Sink& sink) {
  std::vector<char> buffer(kPackingStep);
  do {
    const size_t offered = std::min(bytes.size(), kPackingStep);
    stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream.avail_in = offered;
    stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream.avail_out = buffer.size();
    step();
    bytes.remove_prefix(offered - stream.avail_in);
    sink({buffer.data(), buffer.size() - stream.avail_out});
  } while (!bytes.empty() || stream.avail_out == 0);
}

}  // namespace

Sink limited(const Sink& sink, size_t most_bytes, const std::string& name) {
  return [=, size = size_t{0}](std::string_view bytes) mutable {
    if ((size += bytes.size()) > most_bytes) {
      throw Error(Fault::TooLarge, "{} inflates to over the limit of {} MB", name,
                  most_bytes >> 20);
    }
    sink(bytes);
  };
}

void gunzip(std::string_view bytes, std::string_view name, const Sink& sink) {
  z_stream stream{};
  if (inflateInit2(&stream, kGzipWindow) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> guard(&stream, inflateEnd);
  int status = Z_OK;
  const auto step = [&] {
    if (status == Z_STREAM_END && stream.avail_in > 0) inflateReset(&stream);  // Joined files.
    status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR) return;
    throw Error(Fault::BadInput, "{} is damaged gzip: {}", name,
                stream.msg != nullptr ? stream.msg : zError(status));
  };
  pump(stream, bytes, step, sink);
  if (status != Z_STREAM_END) throw Error(Fault::BadInput, "{} is gzip that is cut off", name);
}

void gzip(const Producer& produce, const Sink& sink) {
  constexpr int kUsualMemory = 8;
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzipWindow, kUsualMemory,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> guard(&stream, deflateEnd);
  int flush = Z_NO_FLUSH;
  const auto step = [&] { deflate(&stream, flush); };
  produce([&](std::string_view bytes) { pump(stream, bytes, step, sink); });
  flush = Z_FINISH;
  pump(stream, "", step, sink);
}

Zip::Zip(std::string_view bytes, std::string name, size_t most_bytes)
    : bytes_(bytes), name_(std::move(name)), most_bytes_(most_bytes), archive_({}, zip_discard) {
  zip_error_t error;
  zip_error_init(&error);
  const std::unique_ptr<zip_error_t, void (*)(zip_error_t*)> guard(&error, zip_error_fini);
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
  archive_.reset(zip_open_from_source(source, ZIP_RDONLY, &error));
  if (archive_) return;
  zip_source_free(source);
  fail(zip_error_code_zip(&error) == ZIP_ER_NOZIP ? "it is cut off" : zip_error_strerror(&error));
}

std::vector<std::string> Zip::files() const {
  std::vector<std::string> names;
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive_.get(), 0); ++i) {
    const char* name = zip_get_name(archive_.get(), i, 0);
    if (name == nullptr) fail(zip_strerror(archive_.get()));
    const std::string own = std::filesystem::path(name).filename();
    if (!own.empty() && !own.starts_with('.') && own != "Thumbs.db") names.emplace_back(name);
  }
  return names;
}

// Some programs on Windows write their paths with backslashes.
int64_t Zip::locate(std::string file) const {
  const int64_t index = zip_name_locate(archive_.get(), file.c_str(), ZIP_FL_NOCASE);
  std::ranges::replace(file, '/', '\\');
  return index >= 0 ? index : zip_name_locate(archive_.get(), file.c_str(), ZIP_FL_NOCASE);
}

void Zip::inflate(const std::string& file, const Sink& sink) const {
  if (!has(file)) fail(fmt::format("it lacks {}", file));
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> open(
      zip_fopen_index(archive_.get(), locate(file), 0), zip_fclose);
  if (!open) fail(zip_strerror(archive_.get()));
  const Sink take = limited(sink, most_bytes_, name_);
  std::vector<char> buffer(kPackingStep);
  while (const zip_int64_t count = zip_fread(open.get(), buffer.data(), buffer.size())) {
    if (count < 0) fail(zip_file_strerror(open.get()));
    take({buffer.data(), static_cast<size_t>(count)});
  }
}

void Zip::fail(std::string_view reason) const {
  throw Error(Fault::BadInput, "{} is a workbook or zip archive that cannot be read: {}", name_,
              reason);
}

}  // namespace reconciler::table
