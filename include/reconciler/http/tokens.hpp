#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "reconciler/http/caller.hpp"
#include "reconciler/sqlite/database.hpp"

namespace reconciler::http {

/// The named tokens of a data folder, of which only hashes are kept. Any thread or process may use
/// them at once, and a change holds from the next call on.
class Tokens {
 public:
  struct Holder {
    Caller caller;
    std::string since;  ///< As in "2027-01-31T08:30:00Z".
  };

  explicit Tokens(const std::filesystem::path& data_folder);

  /// Returns the token, which cannot be had again. Throws for a name that is unfit or taken.
  std::string add(const Caller& caller);
  /// Throws `NotFound` if there is none of that name.
  void remove(const std::string& name);
  std::vector<Holder> list();
  std::optional<Caller> find(std::string_view token);

 private:
  sqlite::Database database_;
};

}  // namespace reconciler::http
