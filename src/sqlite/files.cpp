#include "reconciler/sqlite/files.hpp"

#include <SQLiteCpp/Backup.h>

#include <deque>
#include <thread>

#include "translating.hpp"

namespace reconciler::sqlite {
namespace {

using Connections = std::deque<SQLite::Database>;

SQLite::Database open_file(const std::filesystem::path& file, int flags = 0) {
  configure_library();
  return {file.string(), SQLite::OPEN_READWRITE | flags, kBusyMilliseconds};
}

/// Numbers that change whenever another connection commits.
std::vector<int64_t> versions_of(Connections& files) {
  std::vector<int64_t> versions;
  for (SQLite::Database& file : files)
    versions.push_back(file.execAndGet("PRAGMA data_version").getInt64());
  return versions;
}

/// Starts reading each file, at a moment when none of them changes.
void begin_together(Connections& readers, Connections& watchers) {
  constexpr int kAttempts = 10'000;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const std::vector<int64_t> before = versions_of(watchers);
    for (SQLite::Database& reader : readers) reader.exec("BEGIN; SELECT 1 FROM sqlite_schema");
    if (versions_of(watchers) == before) return;
    for (SQLite::Database& reader : readers) reader.exec("ROLLBACK");
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  throw Error(Fault::Unavailable, "The files are written to without a pause; try again");
}

}  // namespace

std::optional<Stamp> read_stamp(const std::filesystem::path& file) {
  return translating(file, [&]() -> std::optional<Stamp> {
    SQLite::Database database = open_file(file);
    if (!database.tableExists("stamp")) return std::nullopt;
    SQLite::Statement row(database, "SELECT folder, epoch FROM stamp");
    if (!row.executeStep()) return std::nullopt;
    return Stamp{row.getColumn(0).getString(), row.getColumn(1).getInt64()};
  });
}

void write_stamp(const std::filesystem::path& file, const Stamp& stamp) {
  translating(file, [&] {
    SQLite::Database database = open_file(file);
    database.exec(
        "PRAGMA synchronous = FULL; BEGIN IMMEDIATE; "
        "CREATE TABLE IF NOT EXISTS stamp (id INTEGER PRIMARY KEY, folder TEXT, epoch INTEGER)");
    SQLite::Statement row(database, "REPLACE INTO stamp VALUES (1, ?, ?)");
    row.bind(1, stamp.folder);
    row.bind(2, stamp.epoch);
    row.exec();
    database.exec("COMMIT");
  });
}

void copy_together(const std::vector<std::filesystem::path>& files,
                   const std::filesystem::path& folder) {
  translating(folder, [&] {
    Connections readers;
    Connections watchers;
    for (const std::filesystem::path& file : files) {
      readers.push_back(open_file(file));
      watchers.push_back(open_file(file));
    }
    begin_together(readers, watchers);
    for (size_t index = 0; index < files.size(); ++index) {
      SQLite::Database copy = open_file(folder / files[index].filename(), SQLite::OPEN_CREATE);
      if (SQLite::Backup(copy, readers[index]).executeStep() != SQLITE_DONE)
        throw Error(Fault::Unavailable, "Cannot copy {}: it is locked", files[index].string());
    }
  });
}

}  // namespace reconciler::sqlite
