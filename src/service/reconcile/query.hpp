#pragma once

#include "collection.hpp"

namespace reconciler::service::reconcile {

struct Query {
  /// One member of a batch. Throws `BadInput`.
  static Query parse(const nlohmann::json& query, const Collection& collection);

  /// The records that it may stand for: one for each way to part its text into a given and a
  /// family name, and for each of a property's values.
  std::vector<Reading> readings(const Collection& collection) const;

  std::string text;
  std::map<std::string, std::vector<std::string>> values;  ///< By property; none is blank.
  size_t limit = 5;
};

}  // namespace reconciler::service::reconcile
