#include "reconciler/http/tokens.hpp"

#include "reconciler/base/error.hpp"
#include "reconciler/base/random.hpp"
#include "secret.hpp"

namespace reconciler::http {
namespace {

constexpr int32_t kTokensApplicationId = 0x52454354;  // "RECT"

const sqlite::Format kTokensFormat = {kTokensApplicationId, {R"(
    CREATE TABLE tokens (
      name TEXT PRIMARY KEY COLLATE NOCASE,
      role TEXT NOT NULL CHECK (role IN ('viewer', 'clerk', 'admin')),
      sha256 BLOB NOT NULL UNIQUE,
      since TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')))
)"}};

Caller caller_in(const sqlite::Row& row) {
  return {row.text(0), kRoles.find(row.bytes(1)).value()};
}

}  // namespace

Tokens::Tokens(const std::filesystem::path& data_folder)
    : database_(data_folder / "tokens.db", kTokensFormat) {}

std::string Tokens::add(const Caller& caller) {
  if (!is_caller_name(caller.name)) {
    throw Error(Fault::WrongCall,
                "A name is 1 to 256 bytes of UTF-8 on one line, with no space at its ends and no ( "
                "at its start");
  }
  std::string token = random_hex(32);
  if (database_.execute("INSERT OR IGNORE INTO tokens (name, role, sha256) VALUES (?, ?, ?)",
                        {caller.name, kRoles(caller.role), sqlite::Blob{digest_of(token)}}) == 0) {
    throw Error(Fault::Conflict, "'{}' has a token; remove it first to give a new one",
                caller.name);
  }
  return token;
}

void Tokens::remove(const std::string& name) {
  if (database_.execute("DELETE FROM tokens WHERE name = ?", {name}) == 0) {
    throw Error(Fault::NotFound, "'{}' has no token; 'reconciler token list' shows who has", name);
  }
}

std::vector<Tokens::Holder> Tokens::list() {
  std::vector<Holder> holders;
  database_.each("SELECT name, role, since FROM tokens ORDER BY name", {},
                 [&](const sqlite::Row& row) {
                   holders.push_back({caller_in(row), row.text(2)});
                 });
  return holders;
}

std::optional<Caller> Tokens::find(std::string_view token) {
  std::optional<Caller> caller;
  database_.each("SELECT name, role FROM tokens WHERE sha256 = ?", {sqlite::Blob{digest_of(token)}},
                 [&](const sqlite::Row& row) { caller = caller_in(row); });
  return caller;
}

}  // namespace reconciler::http
