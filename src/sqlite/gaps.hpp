#pragma once

#include <sqlite3.h>

#include <cstdint>

/// A gap is the unused middle of a page. SQLite leaves copies there of the rows that it moves, also
/// with `secure_delete`.
namespace reconciler::sqlite {

/// Pages that are not of a tree start with a page number. Up to this, it cannot pass for a kind.
inline constexpr int64_t kMostPages = (int64_t{2} << 24) - 1;

/// From now on, every page that this process writes to a database's main file has an empty gap.
void write_without_gaps();

/// Empties the gaps that other programs have left, reading the whole file. The caller holds the
/// write lock. Does nothing, and returns false, if the log is not empty, since only then can nobody
/// change the file.
bool wipe_gaps(sqlite3* database, int page_size);

}  // namespace reconciler::sqlite
