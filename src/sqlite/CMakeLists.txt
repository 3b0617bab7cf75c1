find_package(SQLite3 REQUIRED)
find_package(SQLiteCpp REQUIRED)
reconciler_module(sqlite ROW 1 USES base PRIVATE SQLiteCpp SQLite::SQLite3)
