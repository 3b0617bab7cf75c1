#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace SQLite {
class Statement;
}

namespace reconciler::sqlite {

/// The tables of a kind of file. Its version is the number of steps; a step never changes once
/// released, so a file of an older version is brought up to date by the steps that it lacks.
struct Format {
  int32_t application_id;
  std::vector<std::string> steps;
};

struct Blob {
  std::string_view bytes;
};
using Argument = std::variant<int64_t, std::string_view, Blob>;
using Arguments = std::vector<Argument>;

/// The current row of a query. NULL reads as 0 or as empty.
class Row {
 public:
  explicit Row(SQLite::Statement& statement) : statement_(statement) {}

  int64_t number(int column) const;
  /// A text or a blob, valid until the next row.
  std::string_view bytes(int column) const;
  std::string text(int column) const { return std::string(bytes(column)); }

 private:
  SQLite::Statement& statement_;
};

/// A `Trial` shows an older file as it would be, and commits nothing.
enum class Opening { Lasting, Trial };

/// One connection, which threads take turns on. A commit survives a power cut, and deleted rows are
/// overwritten. A full or failing disk throws `Unavailable`. Statements are cached by their text.
class Database {
 public:
  /// Creates or upgrades the file; refuses one of another format or a newer version.
  Database(const std::filesystem::path& path, const Format& format,
           Opening opening = Opening::Lasting);
  ~Database();

  /// Returns the number of rows changed.
  int64_t execute(std::string_view sql, const Arguments& arguments = {});
  /// Returns the new row's id.
  int64_t insert(std::string_view sql, const Arguments& arguments = {});
  /// The first column of the first row, or 0 if there is none.
  int64_t number(std::string_view sql, const Arguments& arguments = {});
  /// `visit` may run other statements, but not this one.
  void each(std::string_view sql, const Arguments& arguments,
            const std::function<void(const Row&)>& visit);

  /// All of `work` or none of it. Inside another transaction it is simply part of that one.
  void transaction(const std::function<void()>& work);
  /// Leaves what was deleted in no file, or throws `Unavailable`. The first call reads the whole
  /// database; later ones cost only what was written since.
  void purge();

 private:
  struct Connection;
  void upgrade(const Format& format, Opening opening);

  std::unique_ptr<Connection> connection_;
};

}  // namespace reconciler::sqlite
