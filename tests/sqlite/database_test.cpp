#include "reconciler/sqlite/database.hpp"

#include <sqlite3.h>

#include <array>

#include "support/scratch.hpp"

namespace reconciler::sqlite {
namespace {

using test::FailsWith;

const Format kFirst = {7, {"CREATE TABLE notes (text)"}};
const Format kSecond = {7, {kFirst.steps[0], "ALTER TABLE notes ADD stars DEFAULT 3"}};

class SqliteFile : public testing::Test {
 protected:
  Database open(const Format& format) const { return {scratch_.path() / "notes.db", format}; }
  static int64_t count_notes(Database& database) {
    return database.number("SELECT count(*) FROM notes");
  }

  test::Scratch scratch_;
};

TEST_F(SqliteFile, AnOlderFileGetsTheStepsThatItLacks) {
  open(kFirst).execute("INSERT INTO notes VALUES ('kept')");
  EXPECT_EQ(open(kSecond).number("SELECT stars FROM notes WHERE text = 'kept'"), 3);
  EXPECT_EQ(open(kSecond).number("PRAGMA user_version"), 2);
}

TEST_F(SqliteFile, ATrialShowsTheUpgradeAndLeavesTheFile) {
  open(kFirst).execute("INSERT INTO notes VALUES ('kept')");
  const std::string before = scratch_.read("notes.db");
  EXPECT_EQ(Database(scratch_.path() / "notes.db", kSecond, Opening::Trial)
                .number("SELECT stars FROM notes"),
            3);
  EXPECT_EQ(scratch_.read("notes.db"), before);
}

TEST_F(SqliteFile, AFailedUpgradeLeavesTheOldVersion) {
  open(kFirst);
  Format broken = kSecond;
  broken.steps.emplace_back("ALTER TABLE missing ADD x");
  EXPECT_THAT([&] { open(broken); }, FailsWith("missing"));
  EXPECT_EQ(open(kFirst).number("SELECT count(*) FROM pragma_table_info('notes')"), 1);
}

TEST_F(SqliteFile, ANewerOrForeignFileIsRefusedUntouched) {
  open(kSecond);
  const std::string before = scratch_.read("notes.db");
  EXPECT_THAT([&] { open(kFirst); }, FailsWith("notes.db has format version 2"));
  EXPECT_THAT([&] { open({8, kSecond.steps}); }, FailsWith("not written by reconciler"));
  EXPECT_EQ(scratch_.read("notes.db"), before);
  scratch_.write("notes.db", std::string(200, 'x'));
  EXPECT_THAT([&] { open(kFirst); }, FailsWith("not a database"));
}

TEST_F(SqliteFile, AFailureTakesBackTheWholeTransaction) {
  Database database = open(kFirst);
  const auto add = [&] { database.execute("INSERT INTO notes VALUES (1)"); };
  const auto add_and_fail = [&] {
    database.transaction(add);
    throw Error(Fault::System, "late");
  };
  EXPECT_THAT([&] { database.transaction(add_and_fail); }, FailsWith("late"));
  EXPECT_EQ(count_notes(database), 0);
  database.transaction(add);
  EXPECT_EQ(count_notes(database), 1);
}

TEST_F(SqliteFile, AnyBytesComeBackAsTheyWent) {
  Database database = open(kFirst);
  for (const std::string& bytes : {std::string(), std::string("'; --\0\xFF", 7)}) {
    for (const Argument& argument : Arguments{std::string_view(bytes), Blob{bytes}}) {
      const int64_t id = database.insert("INSERT INTO notes VALUES (?)", {argument});
      std::string read = "no row";
      database.each("SELECT text FROM notes WHERE rowid = ? AND text IS NOT NULL", {id},
                    [&](const Row& row) { read = row.text(0); });
      EXPECT_EQ(read, bytes);
    }
  }
}

TEST_F(SqliteFile, PurgedRowsAreInNoFile) {
  Database database = open(kFirst);
  database.execute("INSERT INTO notes VALUES ('Proefmans')");
  database.execute("DELETE FROM notes");
  database.purge();
  EXPECT_THAT(scratch_.read("notes.db") + scratch_.read("notes.db-wal"),
              testing::Not(testing::HasSubstr("Proefmans")));
}

constexpr std::array kMovingRows = {"CREATE INDEX by_text ON notes (text)", R"(
  WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n < 5999)
  INSERT INTO notes SELECT printf('%d %s %.*c', n * 7919 % 6007, iif(n % 3, 'kept', 'Proefmans'),
                                  n * 31 % 200, 'x') FROM numbers)",
                                    "DELETE FROM notes WHERE text LIKE '%Proefmans%'"};

TEST_F(SqliteFile, CopiesThatAnotherProgramLeftAreOverwritten) {
  open(kFirst);
  sqlite3* other = nullptr;
  sqlite3_open_v2((scratch_.path() / "notes.db").c_str(), &other, SQLITE_OPEN_READWRITE, "unix");
  sqlite3_exec(other, "PRAGMA secure_delete = ON", nullptr, nullptr, nullptr);
  for (const char* sql : kMovingRows)
    ASSERT_EQ(sqlite3_exec(other, sql, nullptr, nullptr, nullptr), SQLITE_OK);
  sqlite3_close(other);
  ASSERT_NE(scratch_.read("notes.db").find("Proefmans"), std::string::npos);
  open(kFirst).purge();
  EXPECT_EQ(scratch_.read("notes.db").find("Proefmans"), std::string::npos);
  EXPECT_EQ(open(kFirst).number("SELECT integrity_check = 'ok' FROM pragma_integrity_check"), 1);
}

TEST_F(SqliteFile, RowsThatWereMovedBetweenPagesLeaveNoCopy) {
  Database database = open(kFirst);
  database.purge();  // Only the first reads the file.
  for (const char* sql : kMovingRows) database.execute(sql);
  database.purge();
  EXPECT_EQ(scratch_.read("notes.db").find("Proefmans"), std::string::npos);
  database.execute("UPDATE notes SET text = upper(text)");
  EXPECT_EQ(scratch_.read("notes.db-wal").find("Proefmans"), std::string::npos);
  EXPECT_EQ(count_notes(database), 4000);
  EXPECT_EQ(database.number("SELECT integrity_check = 'ok' FROM pragma_integrity_check"), 1);
}

TEST_F(SqliteFile, APurgeThatAReaderPreventsSaysSoAndCanBeRepeated) {
  Database database = open(kFirst);
  Database reader = open(kFirst);
  database.execute("PRAGMA busy_timeout = 10");
  database.execute("INSERT INTO notes VALUES ('Proefmans')");
  reader.each("SELECT text FROM notes", {}, [&](const Row&) {
    database.execute("DELETE FROM notes");
    EXPECT_THAT([&] { database.purge(); }, FailsWith("not yet overwritten in notes.db"));
  });
  database.purge();
  EXPECT_THAT(scratch_.read("notes.db") + scratch_.read("notes.db-wal"),
              testing::Not(testing::HasSubstr("Proefmans")));
}

}  // namespace
}  // namespace reconciler::sqlite
