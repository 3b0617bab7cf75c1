#include "reconciler/base/input_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cstdlib>
#include <vector>

#include "reconciler/base/error.hpp"

namespace reconciler {
namespace {

Descriptor spool(const std::function<void(const InputFile::Write&)>& produce) {
  std::string path = std::filesystem::temp_directory_path() / "reconciler-XXXXXX";
  Descriptor copy(::mkstemp(path.data()));
  if (!copy) throw_system_error("create", path);
  ::unlink(path.c_str());
  produce([&](std::string_view bytes) {
    while (!bytes.empty()) {
      const ssize_t written = ::write(copy.get(), bytes.data(), bytes.size());
      if (written < 0) throw_system_error("write", path);
      bytes.remove_prefix(written);
    }
  });
  return copy;
}

void read_to_end(const Descriptor& source, std::string_view name, const InputFile::Write& write) {
  std::vector<char> buffer(size_t{1} << 18);
  while (const ssize_t count = ::read(source.get(), buffer.data(), buffer.size())) {
    if (count < 0) throw_system_error("read", name);
    write({buffer.data(), static_cast<size_t>(count)});
  }
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : path.string()) {
  Descriptor file(path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) != 0) throw_system_error("read", name_);
  if (!S_ISREG(status.st_mode)) {
    file = spool([&](const Write& write) { read_to_end(file, name_, write); });
  }
  map(file);
}

InputFile::InputFile(std::string name, const std::function<void(const Write&)>& produce)
    : name_(std::move(name)) {
  map(spool(produce));
}

void InputFile::map(const Descriptor& file) {
  const off_t size = ::lseek(file.get(), 0, SEEK_END);
  if (size == 0) return;
  const void* start = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file.get(), 0);
  if (start == MAP_FAILED) throw_system_error("read", name_);
  bytes_ = {static_cast<const char*>(start), static_cast<size_t>(size)};
}

InputFile::~InputFile() {
  if (!bytes_.empty()) ::munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

void InputFile::release(std::string_view part) const {
  const size_t page = ::sysconf(_SC_PAGESIZE);
  const size_t offset = part.data() - bytes_.data();
  const size_t begin = offset / page * page;
  ::madvise(const_cast<char*>(bytes_.data()) + begin, offset + part.size() - begin, MADV_DONTNEED);
}

}  // namespace reconciler
