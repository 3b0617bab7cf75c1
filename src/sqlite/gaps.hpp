#pragma once

#include <sqlite3.h>

namespace reconciler::sqlite {

/// Overwrites the unused middle of each page, where SQLite leaves copies of the rows that it moves,
/// also with `secure_delete`. The caller holds the write lock. Does nothing, and returns false, if
/// the log is not empty, since only then can nobody change the file.
bool wipe_gaps(sqlite3* database, int page_size);

}  // namespace reconciler::sqlite
