#include "reconciler/sqlite/database.hpp"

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

TEST_F(SqliteFile, RowsThatWereMovedBetweenPagesLeaveNoCopy) {
  Database database = open(kFirst);
  database.transaction([&] {
    database.execute("CREATE INDEX by_text ON notes (text)");
    for (int64_t row = 0; row < 6000; ++row) {
      database.execute("INSERT INTO notes VALUES (printf('%d %s %.*c', ?, ?, ?, 'x'))",
                       {row * 7919 % 6007, row % 3 == 0 ? "Proefmans" : "kept", row * 31 % 200});
    }
    database.execute("DELETE FROM notes WHERE text LIKE '%Proefmans%'");
  });
  database.execute("PRAGMA wal_checkpoint(TRUNCATE)");
  ASSERT_NE(scratch_.read("notes.db").find("Proefmans"), std::string::npos);
  database.purge();
  EXPECT_EQ(scratch_.read("notes.db").find("Proefmans"), std::string::npos);
  database.execute("UPDATE notes SET text = upper(text)");
  database.execute("PRAGMA wal_checkpoint(TRUNCATE)");
  EXPECT_EQ(scratch_.read("notes.db").find("Proefmans"), std::string::npos);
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
