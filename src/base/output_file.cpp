#include "reconciler/base/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>

#include "reconciler/base/error.hpp"
#include "reconciler/base/random.hpp"

namespace reconciler {
namespace {
constexpr size_t kBufferSize = size_t{1} << 18;
}

OutputFile::OutputFile(const std::filesystem::path& path) : path_(path) {
  struct stat old {};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  if (path == "-") {
    path_ = "standard output";
    file_ = Descriptor(::dup(STDOUT_FILENO));
  } else if (exists && !S_ISREG(old.st_mode)) {
    file_ = Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
  } else {
    if (exists) path_ = std::filesystem::canonical(path);  // Write through a link, not over it.
    draft_ = fmt::format("{}.{}.part", path_.string(), random_hex(4));
    // A private file stays private when it is replaced.
    const mode_t mode = exists ? old.st_mode & 0777 : 0666;
    file_ = Descriptor(::open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  }
  if (!file_) throw_system_error("write", path_.string());
}

OutputFile::~OutputFile() {
  if (!draft_.empty()) ::unlink(draft_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() > kBufferSize) {
    write_through(buffer_);
    buffer_.clear();
  }
  if (bytes.size() > kBufferSize / 4 && buffer_.empty()) {
    write_through(bytes);
  } else {
    buffer_ += bytes;
  }
}

void OutputFile::commit() {
  write_through(buffer_);
  buffer_.clear();
  if (!draft_.empty() && std::rename(draft_.c_str(), path_.c_str()) != 0) {
    throw_system_error("write", path_.string());
  }
  draft_.clear();
}

void OutputFile::write_through(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file_.get(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw_system_error("write", path_.string());
    if (written > 0) bytes.remove_prefix(written);
  }
}

}  // namespace reconciler
