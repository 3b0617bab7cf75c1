#include "body.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>

#include "ascii.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/base/random.hpp"

namespace reconciler::http {
namespace {
constexpr const char* kUploadPrefix = "reconciler-body-";
}

void prepare_upload_folder(const std::filesystem::path& folder) {
  std::filesystem::create_directory(folder);
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().filename().string().starts_with(kUploadPrefix)) std::filesystem::remove(file);
  }
}

class Body::Inflater {
 public:
  Inflater() {
    constexpr int kGzipOnly = 16;
    if (inflateInit2(&stream_, MAX_WBITS + kGzipOnly) != Z_OK) throw std::bad_alloc();
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream_); }

  bool is_at_end() const { return status_ == Z_STREAM_END; }

  void inflate_into(Body& body, std::string_view bytes) {
    stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream_.avail_in = bytes.size();
    // A member's trailer follows its data, so no output is left behind at the very end.
    while (stream_.avail_in > 0) {
      if (is_at_end()) inflateReset(&stream_);  // Files may be concatenated.
      stream_.next_out = reinterpret_cast<Bytef*>(output_.data());
      stream_.avail_out = output_.size();
      status_ = inflate(&stream_, Z_NO_FLUSH);
      if (status_ != Z_OK && !is_at_end()) {
        throw Error(Fault::BadInput, "The body is not gzip: {}", zError(status_));
      }
      body.keep({output_.data(), output_.size() - stream_.avail_out});
    }
  }

 private:
  z_stream stream_{};
  int status_ = Z_OK;
  std::array<char, 64 << 10> output_{};
};

Body::Body(const Request& request, size_t declared_length, BodyRule rule,
           const std::filesystem::path& upload_folder, MemoryBudget& budget)
    : rule_(rule), share_(budget) {
  const auto encoding = ascii_lower(request.header("content-encoding"));
  if (encoding == "gzip") {
    inflater_ = std::make_unique<Inflater>();
  } else if (!encoding.empty() && encoding != "identity") {
    throw Refusal(415, "The only Content-Encoding that is taken is gzip");
  }
  check_size(declared_length);
  share_.check_possible(memory_for(declared_length));
  if (rule.on_disk) {
    path_ = upload_folder / (kUploadPrefix + random_hex(16));
    writing_.emplace(path_);
  } else {
    memory_.reserve(declared_length);
  }
}

Body::~Body() {
  if (rule_.on_disk) ::unlink(path_.c_str());
}

void Body::receive(std::string_view bytes) {
  check_size(received_ += bytes.size());
  inflater_ ? inflater_->inflate_into(*this, bytes) : keep(bytes);
}

void Body::finish(Request& request) {
  if (inflater_ && received_ > 0 && !inflater_->is_at_end()) {
    throw Error(Fault::BadInput, "The gzip body is cut off after {} bytes", received_);
  }
  request.set_aside = [this](size_t bytes) { share_.grow_to(bytes); };
  request.body = memory_;
  if (!writing_) return;
  writing_->commit();
  request.body = written_.emplace(path_).bytes();
  request.body_file = path_;
}

void Body::check_size(size_t size) const {
  if (size <= rule_.limit) return;
  throw Error(Fault::TooLarge, "The body is larger than this route's limit of {} bytes",
              rule_.limit);
}

size_t Body::memory_for(size_t size) const {
  return size * (rule_.growth + (rule_.on_disk ? 0 : 1)) + lines_ * rule_.growth_per_line;
}

// Only what has arrived is counted, or a bare promise of a large body would keep others out.
void Body::keep(std::string_view bytes) {
  check_size(kept_ += bytes.size());
  if (rule_.growth_per_line > 0) lines_ += std::ranges::count(bytes, '\n');
  share_.grow_to(memory_for(kept_));
  if (writing_) return writing_->write(bytes);
  // Pages cost nothing until they are used, while each doubling would leave a copy in the heap.
  if (kept_ > std::max(kMiB, memory_.capacity())) memory_.reserve(rule_.limit);
  memory_ += bytes;
}

}  // namespace reconciler::http
