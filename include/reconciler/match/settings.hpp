#pragma once

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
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

/// Two records that both have a value in this column, and not the same, are never joined.
struct Rule {
  std::string column;
  bool year_only = false;  ///< Of a date.
};

/// Reads "ssn" or "dob:year".
Rule parse_rule(std::string_view text);

inline constexpr double kDefaultThreshold = 0.9, kLeastThreshold = 0.05, kMostThreshold = 0.9999;

/// Where the doubtful band starts. It ends at the threshold.
inline double doubtful_from(double threshold) { return std::min(0.1, threshold / 2); }

struct Settings {
  std::vector<ColumnRole> roles;     ///< Overrides; the rest is inferred.
  std::vector<NameGroup> nicknames;  ///< Beside those built in.
  bool one_per_source = false;
  std::optional<DistanceRule> distance_rule;  ///< Replaces the learned model.
  MasterRules master;
  double threshold = kDefaultThreshold;  ///< The least probability at which records are joined.
  std::vector<Rule> never_differ;
};

/// Reads `[match]`, given that section, and refuses what it does not know.
Settings read_settings(const config::Section& section);

/// The other names of the groups that a name is in, built in or `added`. All are folded.
std::vector<std::string> nicknames_of(std::string_view name, const std::vector<NameGroup>& added);

/// Reads a file with one group a line, its names separated by commas.
std::vector<NameGroup> read_nicknames(const std::filesystem::path& path);

}  // namespace reconciler::match
