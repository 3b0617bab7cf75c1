#pragma once

#include "reconciler/service/view/single_view.hpp"
#include "reconciler/table/source.hpp"

/// Each call is durable when it returns, and changes nothing if it throws for bad input.
namespace reconciler::service::view {

inline constexpr size_t kMaxFields = 400;
inline constexpr size_t kMaxIdBytes = 512;
inline constexpr size_t kMaxSourceBytes = size_t{1} << 20;
inline constexpr size_t kMostListed = 1000;

struct Upload {
  std::shared_ptr<const table::Source> source;  ///< A JSON object, or a table in any form.
  std::string id_field;                         ///< If empty, `_id` or else `id`.
  std::string system;
};

struct Receipt {
  int64_t added = 0;
  int64_t replaced = 0;
  int64_t unchanged = 0;
  /// The id and the master of the first `kMostListed` records.
  std::vector<std::pair<std::string, int64_t>> placed;
  std::vector<std::string> warnings;
};

Receipt put_sources(SingleView& view, const Upload& upload);
void delete_source(SingleView& view, std::string_view id);

// A person's decisions. Those that return something give the master that results.
int64_t merge_masters(SingleView& view, int64_t survivor, int64_t other);
int64_t take_out(SingleView& view, std::string_view source_id);
int64_t pin_value(SingleView& view, int64_t master, std::string_view field,
                  const nlohmann::json& value);
void withdraw_decision(SingleView& view, int64_t id);

}  // namespace reconciler::service::view
