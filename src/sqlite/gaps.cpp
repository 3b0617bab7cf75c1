#include "gaps.hpp"

#include <SQLiteCpp/Exception.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

namespace reconciler::sqlite {
namespace {

constexpr int64_t kPagesPerRead = 256;
constexpr size_t kLargestPage = 65'536;

using Bytes = std::span<const uint8_t>;

void require_ok(int code) {
  if (code != SQLITE_OK) throw SQLite::Exception(sqlite3_errstr(code), code);
}

/// SQLite's own handle, since closing another one would drop its locks.
sqlite3_file* file_of(sqlite3* database, int which) {
  sqlite3_file* file = nullptr;
  require_ok(sqlite3_file_control(database, "main", which, static_cast<void*>(&file)));
  return file;
}

int64_t size_of(sqlite3_file* file) {
  sqlite3_int64 size = 0;
  require_ok(file->pMethods->xFileSize(file, &size));
  return size;
}

/// Between the cell pointers and the cells; see "B-tree Pages" in SQLite's file format. The
/// first page starts otherwise, and has only the schema.
Bytes gap_in(Bytes page) {
  const bool is_leaf = page[0] == 10 || page[0] == 13;
  if (!is_leaf && page[0] != 2 && page[0] != 5) return {};
  const auto two_bytes = [&](size_t at) { return size_t{page[at]} << 8 | page[at + 1]; };
  const size_t begin = (is_leaf ? 8 : 12) + 2 * two_bytes(3);
  const size_t end = two_bytes(5);
  return begin < end && end <= page.size() ? page.subspan(begin, end - begin) : page.first(0);
}

bool is_empty(Bytes gap) {
  static const std::array<uint8_t, kLargestPage> kZeros{};
  return std::equal(gap.begin(), gap.end(), kZeros.begin());
}

sqlite3_vfs* plain_system() {
  static sqlite3_vfs* const kSystem = sqlite3_vfs_find("unix");
  return kSystem;
}

/// The methods of a main file, to which SQLite writes only whole pages.
struct Wiping : sqlite3_io_methods {
  explicit Wiping(const sqlite3_io_methods& methods)
      : sqlite3_io_methods(methods), plain_write(methods.xWrite) {
    xWrite = write;
  }

  static int write(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset) {
    const auto plain_write = static_cast<const Wiping*>(file->pMethods)->plain_write;
    const Bytes page(static_cast<const uint8_t*>(bytes), size);
    const Bytes gap = gap_in(page);
    if (is_empty(gap)) return plain_write(file, bytes, size, offset);
    std::array<uint8_t, kLargestPage> wiped;
    std::ranges::copy(page, wiped.begin());
    std::fill_n(wiped.begin() + (gap.data() - page.data()), gap.size(), 0);
    return plain_write(file, wiped.data(), size, offset);
  }

  decltype(xWrite) plain_write;
};

int open_wiping(sqlite3_vfs* /*system*/, const char* name, sqlite3_file* file, int flags,
                int* granted) {
  const int code = plain_system()->xOpen(plain_system(), name, file, flags, granted);
  if (code != SQLITE_OK || (flags & SQLITE_OPEN_MAIN_DB) == 0) return code;
  static const Wiping kMethods(*file->pMethods);
  file->pMethods = &kMethods;
  return code;
}

}  // namespace

void write_without_gaps() {
  static sqlite3_vfs system = *plain_system();
  system.zName = "without-gaps";
  system.xOpen = open_wiping;
  require_ok(sqlite3_vfs_register(&system, /*makeDflt=*/1));
}

bool wipe_gaps(sqlite3* database, int page_size) {
  if (size_of(file_of(database, SQLITE_FCNTL_JOURNAL_POINTER)) > 0) return false;
  sqlite3_file* file = file_of(database, SQLITE_FCNTL_FILE_POINTER);
  const int64_t pages = size_of(file) / page_size;
  std::vector<uint8_t> bytes;
  bool has_written = false;
  for (int64_t first = 0; first < pages; first += kPagesPerRead) {
    const int64_t offset = first * page_size;
    bytes.resize(std::min(kPagesPerRead, pages - first) * page_size);
    require_ok(file->pMethods->xRead(file, bytes.data(), bytes.size(), offset));
    for (size_t at = 0; at < bytes.size(); at += page_size) {
      if (is_empty(gap_in(Bytes(bytes).subspan(at, page_size)))) continue;
      require_ok(file->pMethods->xWrite(file, &bytes[at], page_size, offset + at));
      has_written = true;
    }
  }
  if (has_written) require_ok(file->pMethods->xSync(file, SQLITE_SYNC_NORMAL));
  return true;
}

}  // namespace reconciler::sqlite
