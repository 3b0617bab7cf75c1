#include "reconciler/sqlite/database.hpp"

#include <map>
#include <mutex>

#include "gaps.hpp"
#include "translating.hpp"

namespace reconciler::sqlite {
namespace {

void bind(SQLite::Statement& statement, int index, const Argument& argument) {
  if (const auto* number = std::get_if<int64_t>(&argument)) {
    statement.bind(index, *number);
  } else if (const auto* blob = std::get_if<Blob>(&argument)) {
    // A null pointer would be bound as NULL.
    const char* bytes = blob->bytes.empty() ? "" : blob->bytes.data();
    statement.bindNoCopy(index, bytes, static_cast<int>(blob->bytes.size()));
  } else {
    statement.bind(index, std::string(std::get<std::string_view>(argument)));
  }
}

}  // namespace

int64_t Row::number(int column) const { return statement_.getColumn(column).getInt64(); }

std::string_view Row::bytes(int column) const {
  const SQLite::Column cell = statement_.getColumn(column);
  const auto* start = static_cast<const char*>(cell.getBlob());
  return {start, static_cast<size_t>(cell.getBytes())};
}

struct Database::Connection {
  explicit Connection(const std::filesystem::path& path)
      : file(path.filename()),
        database(path.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE | SQLite::OPEN_NOMUTEX,
                 kBusyMilliseconds) {}

  SQLite::Statement& prepared(std::string_view sql) {
    const auto found = statements.find(sql);
    if (found != statements.end()) return found->second;
    return statements.try_emplace(std::string(sql), database, std::string(sql)).first->second;
  }
  bool in_transaction() const { return sqlite3_get_autocommit(database.getHandle()) == 0; }

  std::string file;
  SQLite::Database database;
  std::map<std::string, SQLite::Statement, std::less<>> statements;
  std::recursive_mutex mutex;
  bool is_wiped = false;  ///< Of the gaps that the file had when it was opened.
};

Database::Database(const std::filesystem::path& path, const Format& format, Opening opening) {
  configure_library();
  translating(path, [&] {
    connection_ = std::make_unique<Connection>(path);
    upgrade(format, opening);
  });
}

Database::~Database() = default;

void Database::upgrade(const Format& format, Opening opening) {
  const auto latest = static_cast<int64_t>(format.steps.size());
  const int64_t version = number("PRAGMA user_version");
  if (number("SELECT count(*) FROM sqlite_schema") > 0 &&
      number("PRAGMA application_id") != format.application_id) {
    throw Error(Fault::System, "{} was not written by reconciler", connection_->file);
  }
  if (version > latest) {
    throw Error(Fault::System, "{} has format version {}, and this reconciler reads up to {}",
                connection_->file, version, latest);
  }
  // Some pages of such a file could pass for ones with a gap.
  if (number("PRAGMA auto_vacuum") != 0) {
    throw Error(Fault::System, "{} needs `PRAGMA auto_vacuum = NONE; VACUUM`", connection_->file);
  }
  execute(fmt::format("PRAGMA max_page_count = {}", kMostPages));
  connection_->database.exec(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
      "PRAGMA foreign_keys = ON; PRAGMA cache_size = -16000; PRAGMA wal_autocheckpoint = 8000;"
      "PRAGMA journal_size_limit = 64000000");
  if (opening == Opening::Trial) execute("BEGIN");
  if (version == latest) return;
  transaction([&] {
    for (int64_t step = version; step < latest; ++step)
      connection_->database.exec(format.steps[step]);
    connection_->database.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                           format.application_id, latest));
  });
}

void Database::each(std::string_view sql, const Arguments& arguments,
                    const std::function<void(const Row&)>& visit) {
  const std::lock_guard lock(connection_->mutex);
  translating(connection_->file, [&] {
    const auto reset = [](SQLite::Statement* used) { used->tryReset(); };
    const std::unique_ptr<SQLite::Statement, decltype(reset)> statement(
        &connection_->prepared(sql));
    int index = 0;
    for (const Argument& argument : arguments) bind(*statement, ++index, argument);
    while (statement->executeStep()) visit(Row(*statement));
  });
}

int64_t Database::execute(std::string_view sql, const Arguments& arguments) {
  const std::lock_guard lock(connection_->mutex);
  each(sql, arguments, [](const Row&) {});
  return connection_->database.getChanges();
}

int64_t Database::insert(std::string_view sql, const Arguments& arguments) {
  const std::lock_guard lock(connection_->mutex);
  execute(sql, arguments);
  return connection_->database.getLastInsertRowid();
}

int64_t Database::number(std::string_view sql, const Arguments& arguments) {
  int64_t result = 0;
  bool first = true;
  each(sql, arguments, [&](const Row& row) {
    if (std::exchange(first, false)) result = row.number(0);
  });
  return result;
}

void Database::transaction(const std::function<void()>& work) {
  const std::lock_guard lock(connection_->mutex);
  if (connection_->in_transaction()) return work();
  execute("BEGIN");
  try {
    work();
    execute("COMMIT");
  } catch (...) {
    connection_->database.tryExec("ROLLBACK");
    throw;
  }
}

void Database::purge() {
  const std::lock_guard lock(connection_->mutex);
  // A reader that outlasts the busy timeout is reported in the first column, not as a failure.
  const bool is_log_empty = number("PRAGMA wal_checkpoint(TRUNCATE)") == 0;
  if (is_log_empty && !connection_->is_wiped) {
    connection_->is_wiped = translating(connection_->file, [&] {
      SQLite::Database& database = connection_->database;
      const int page_size = number("PRAGMA page_size");
      const SQLite::Transaction writing(database, SQLite::TransactionBehavior::IMMEDIATE);
      return wipe_gaps(database.getHandle(), page_size);
    });
  }
  execute("PRAGMA shrink_memory");  // Cached pages would bring their gaps into the log.
  if (is_log_empty && connection_->is_wiped) return;
  throw Error(Fault::Unavailable,
              "What was deleted is not yet overwritten in {}, since an export, a sweep or another "
              "program is reading it. Repeat the request when that has ended",
              connection_->file);
}

}  // namespace reconciler::sqlite
