#include "reconciler/base/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "reconciler/base/error.hpp"
#include "reconciler/base/random.hpp"

namespace reconciler {
namespace {

constexpr size_t kBufferSize = size_t{1} << 18;
constexpr size_t kReserveStep = size_t{16} << 20;

/// Some file systems, and folders that may only be written to, cannot be synced.
void sync_folder_of(const std::filesystem::path& file) {
  const Descriptor folder(::open(file.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  if (folder && ::fsync(folder.get()) != 0 && errno != EINVAL) {
    throw_system_error("write", file.string());
  }
}

}  // namespace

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
    is_new_ = !exists;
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
  if (reserved_ > size_ && ::ftruncate(file_.get(), static_cast<off_t>(size_)) != 0) {
    throw_system_error("write", path_.string());
  }
  if (draft_.empty()) return;
  // A power cut must leave the old content or the new. A new file has no old content to lose.
  if ((!is_new_ && ::fsync(file_.get()) != 0) || std::rename(draft_.c_str(), path_.c_str()) != 0) {
    throw_system_error("write", path_.string());
  }
  draft_.clear();
  if (!is_new_) sync_folder_of(path_);
}

// Writing into reserved room takes a third less time, and where none is given writing works as
// well.
void OutputFile::reserve_ahead() {
  if (draft_.empty() || size_ <= std::max(reserved_, kReserveStep)) return;
  ::fallocate(file_.get(), FALLOC_FL_KEEP_SIZE, static_cast<off_t>(size_), kReserveStep);
  reserved_ = size_ + kReserveStep;
}

void OutputFile::write_through(std::string_view bytes) {
  size_ += bytes.size();
  reserve_ahead();
  while (!bytes.empty()) {
    const ssize_t written = ::write(file_.get(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw_system_error("write", path_.string());
    if (written > 0) bytes.remove_prefix(written);
  }
}

}  // namespace reconciler
