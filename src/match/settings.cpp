#include "reconciler/match/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "reconciler/base/input_file.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::match {
namespace {

std::optional<select::Selector> read_selector(const config::Section& section,
                                              const std::string& key) {
  const auto name = section.text(key);
  if (!name) return std::nullopt;
  if (const auto selector = select::parse_selector(*name)) return selector;
  section.fail(key,
               "must be selectMajority, selectFirst, selectDistinct, selectAverage, selectLongest "
               "or selectMostRecent");
}

std::map<std::string, double> read_weights(const config::Section& section, double most) {
  std::map<std::string, double> weights;
  for (const auto& key : section.keys()) weights[key] = section.number(key, 0, most).value_or(0);
  return weights;
}

std::optional<DistanceRule> read_distance_rule(const config::Section& section) {
  DistanceRule rule{.weights = read_weights(section.section("distance_fields"), 1)};
  const auto threshold = section.number("distance_threshold", 0, 1);
  rule.discriminator = section.text("discriminator").value_or("");
  if (rule.weights.empty()) {
    if (!threshold && rule.discriminator.empty()) return std::nullopt;
    section.fail(threshold ? "distance_threshold" : "discriminator", "needs distance_fields");
  }
  double sum = 0;
  for (const auto& [column, weight] : rule.weights) sum += weight;
  if (std::abs(sum - 1) > 1e-6) {
    section.fail("distance_fields",
                 fmt::format("must have weights that add up to 1, not {:g}", sum));
  }
  rule.threshold = threshold.value_or(rule.threshold);
  return rule;
}

MasterRules read_master_rules(const config::Section& section) {
  MasterRules rules{.source_weights = read_weights(section.section("source_weights"), 1e6),
                    .recency_column = section.text("recency_field").value_or("")};
  rules.otherwise = read_selector(section, "selector").value_or(rules.otherwise);
  bool by_recency = rules.otherwise == select::Selector::MostRecent;
  const config::Section fields = section.section("truth_fields");
  for (const auto& column : fields.keys()) {
    rules.selectors[column] = read_selector(fields, column).value_or(rules.otherwise);
    by_recency |= rules.selectors[column] == select::Selector::MostRecent;
  }
  if (by_recency && rules.recency_column.empty()) {
    section.fail("recency_field", "is missing, and selectMostRecent needs it");
  }
  return rules;
}

}  // namespace

Rule parse_rule(std::string_view text) {
  constexpr std::string_view kYear = ":year";
  const bool year_only = text.ends_with(kYear);
  if (year_only) text.remove_suffix(kYear.size());
  return {std::string(text), year_only};
}

Settings read_settings(const config::Section& section) {
  Settings settings{.one_per_source = section.flag("one_per_source").value_or(false),
                    .distance_rule = read_distance_rule(section),
                    .master = read_master_rules(section)};
  const config::Section roles = section.section("roles");
  for (const auto& column : roles.keys()) {
    if (const auto role = parse_role(roles.choice(column, role_names()).value_or(""))) {
      settings.roles.push_back({column, *role});
    }
  }
  if (const auto path = section.text("nicknames")) settings.nicknames = read_nicknames(*path);
  settings.threshold =
      section.number("threshold", kLeastThreshold, kMostThreshold).value_or(kDefaultThreshold);
  for (const auto& rule : section.texts("never_differ").value_or(std::vector<std::string>()))
    settings.never_differ.push_back(parse_rule(rule));
  section.reject_unread();
  return settings;
}

std::vector<NameGroup> read_nicknames(const std::filesystem::path& path) {
  std::vector<NameGroup> groups;
  std::string text(InputFile(path).bytes());
  std::ranges::replace(text, '\r', '\n');
  std::ranges::replace_if(
      text, [](char c) { return c == ';' || c == '\t'; }, ',');
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    NameGroup group;
    std::istringstream names(line);
    for (std::string name; std::getline(names, name, ',');) {
      if (auto folded = text::fold_letters(name); !folded.empty())
        group.push_back(std::move(folded));
    }
    if (group.size() > 1) groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace reconciler::match
