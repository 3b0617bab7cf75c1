#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reconciler/config/section.hpp"
#include "reconciler/match/role.hpp"
#include "reconciler/select/selector.hpp"
#include "reconciler/text/date.hpp"

namespace reconciler::match {

/// Single-View's model: records are joined when the weighted sum of their fields' Levenshtein
/// distances, each divided by the longer length, is at most the threshold. Letter case is ignored.
struct DistanceRule {
  std::map<std::string, double> weights;  ///< By column. They add up to one.
  double threshold = 0.1;
  std::string discriminator;  ///< If set, only records with the same value here are compared.
};

struct MasterRules {
  std::map<std::string, select::Selector> selectors;  ///< By column.
  select::Selector otherwise = select::Selector::Majority;
  std::map<std::string, double> source_weights;  ///< Votes by source; 1 for those not named.
  std::string recency_column;                    ///< The date that `MostRecent` goes by.
  std::optional<text::DateOrder> recency_order;  ///< By default, as the records' dates show it.
};

/// Names that stand for one another, such as {"james", "jim"}.
using NameGroup = std::vector<std::string>;

struct Settings {
  std::vector<ColumnRole> roles;     ///< Overrides; the rest is inferred.
  std::vector<NameGroup> nicknames;  ///< Beside those built in.
  bool one_per_source = false;
  std::optional<DistanceRule> distance_rule;  ///< Replaces the learned model.
  MasterRules master;
};

/// Reads `[match]`, given that section, and refuses what it does not know.
Settings read_settings(const config::Section& section);

/// Reads a file with one group a line, its names separated by commas.
std::vector<NameGroup> read_nicknames(const std::filesystem::path& path);

}  // namespace reconciler::match
