#include "gaps.hpp"

#include <SQLiteCpp/Exception.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace reconciler::sqlite {
namespace {

/// Pages that are not of a tree start with a page number. Below this, it cannot pass for a kind.
constexpr int64_t kMostPages = int64_t{2} << 24;
constexpr int64_t kPagesPerRead = 256;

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

/// Between the cell pointers and the cells; see "B-tree Pages" in SQLite's file format.
std::span<uint8_t> gap_in(std::span<uint8_t> page) {
  const bool is_leaf = page[0] == 10 || page[0] == 13;
  if (!is_leaf && page[0] != 2 && page[0] != 5) return {};
  const auto two_bytes = [&](size_t at) { return size_t{page[at]} << 8 | page[at + 1]; };
  const size_t begin = (is_leaf ? 8 : 12) + 2 * two_bytes(3);
  const size_t end = two_bytes(5);
  return begin < end && end <= page.size() ? page.subspan(begin, end - begin) : page.first(0);
}

}  // namespace

bool wipe_gaps(sqlite3* database, int page_size) {
  if (size_of(file_of(database, SQLITE_FCNTL_JOURNAL_POINTER)) > 0) return false;
  sqlite3_file* file = file_of(database, SQLITE_FCNTL_FILE_POINTER);
  const int64_t pages = size_of(file) / page_size;
  if (pages >= kMostPages) require_ok(SQLITE_TOOBIG);
  const std::vector<uint8_t> zeros(page_size);
  std::vector<uint8_t> bytes;
  bool has_written = false;
  // The first page has only the schema.
  for (int64_t first = 1; first < pages; first += kPagesPerRead) {
    const int64_t offset = first * page_size;
    bytes.resize(std::min(kPagesPerRead, pages - first) * page_size);
    require_ok(file->pMethods->xRead(file, bytes.data(), bytes.size(), offset));
    for (size_t at = 0; at < bytes.size(); at += page_size) {
      const auto gap = gap_in(std::span(bytes).subspan(at, page_size));
      if (std::equal(gap.begin(), gap.end(), zeros.begin())) continue;
      require_ok(file->pMethods->xWrite(file, zeros.data(), gap.size(),
                                        offset + (gap.data() - bytes.data())));
      has_written = true;
    }
  }
  if (has_written) require_ok(file->pMethods->xSync(file, SQLITE_SYNC_NORMAL));
  return true;
}

}  // namespace reconciler::sqlite
