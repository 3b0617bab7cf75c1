#include "reconciler/service/tables/table_dedupe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "../matching.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/service/tables/appetite.hpp"

namespace reconciler::service {
namespace {

/// Whether all that the rule names is compared. A missing field would be equal in all rows.
bool fits_distance_rule(const match::DistanceRule& rule, const match::Records& records,
                        const std::set<size_t>& compared) {
  const auto is_compared = [&](const std::string& name) {
    const auto column = records.find(name);
    return column && compared.contains(*column);
  };
  return (rule.discriminator.empty() || is_compared(rule.discriminator)) &&
         std::ranges::all_of(rule.weights, [&](const auto& one) { return is_compared(one.first); });
}

/// The settings as far as they apply to this table: a service has one set for all uploads.
match::Settings settings_for_table(match::Settings settings, const match::Records& records,
                                   const dedupe::FuzzyColumns& places,
                                   std::vector<std::string>& warnings) {
  settings.one_per_source = false;  // The table is one source.
  for (const auto& [column, role] : settings.roles) {
    if (records.find(column)) continue;
    warnings.push_back(
        fmt::format("The table has no column '{}', which match.roles names", column));
  }
  for (const match::Rule& rule : settings.never_differ) {
    if (records.find(rule.column)) continue;
    warnings.push_back(
        fmt::format("The table has no column '{}', which match.never_differ names", rule.column));
  }
  std::set<size_t> compared;
  for (const size_t place : places.compared) compared.insert(records.columns_of(0)[place]);
  for (size_t column = 0; column < records.columns().size(); ++column) {
    if (compared.contains(column)) continue;
    const bool is_id = places.id && column == records.columns_of(0)[*places.id];
    settings.roles.push_back(
        {records.columns()[column], is_id ? match::Role::Id : match::Role::Ignore});
  }
  if (settings.distance_rule && !fits_distance_rule(*settings.distance_rule, records, compared)) {
    settings.distance_rule.reset();
    warnings.emplace_back(
        "The learned model was used, as the distance rule names a column that is not compared");
  }
  return settings;
}

match::Run run_deciding(const dedupe::Steering& steering, size_t rows) {
  for (const auto* pairs : {&steering.same, &steering.different}) {
    for (const auto& [first, second] : *pairs) {
      if (std::max(first, second) < rows) continue;
      throw Error(Fault::WrongCall, "There is no record {}; the table has {}",
                  std::max(first, second) + 1, rows);
    }
  }
  return {.together = steering.same, .apart = steering.different};
}

dedupe::Likeness likeness_of(match::Clustering clustering) {
  dedupe::Likeness likeness{std::move(clustering.cluster), std::move(clustering.confidence)};
  for (const auto& [first, second, probability] : clustering.doubtful) {
    likeness.doubts.push_back({first, second, probability});
  }
  return likeness;
}

}  // namespace

TableDedupe::TableDedupe(const InputFile& file, dedupe::Options options, std::string name,
                         const MatchSettings& matching,
                         const std::function<void(size_t)>& set_aside)
    : options_(std::move(options)), reader_(file, std::move(name), options_.reading) {
  if (options_.compares_letters()) reader_.require_utf8();
  const bool is_fuzzy = options_.sought == dedupe::Sought::Fuzzy;
  if (set_aside) set_aside((is_fuzzy ? kToFindAlikeRows : kToFindEqualRows).for_table(reader_));
  std::vector<std::string> warnings;
  findings_ = dedupe::find_duplicates(reader_, options_, [&](const dedupe::FuzzyColumns& columns) {
    return find_alike(matching, columns, warnings);
  });
  for (std::string& warning : warnings) warn(std::move(warning));
}

dedupe::Likeness TableDedupe::find_alike(MatchSettings settings,
                                         const dedupe::FuzzyColumns& columns,
                                         std::vector<std::string>& warnings) {
  const table::Table table(reader_.source());
  if (table.size() == 0) return {};
  match::Records records;
  records.add(table);
  const dedupe::Steering& steering = options_.steering;
  settings.matcher = settings_for_table(std::move(settings.matcher), records, columns, warnings);
  settings.steer(steering.threshold, {});
  for (const std::string& given : steering.never_differ) {
    match::Rule& rule = settings.matcher.never_differ.emplace_back(match::parse_rule(given));
    rule.column = records.columns()[records.require(rule.column)];
  }

  match::Run run = run_deciding(steering, table.size());
  match::Matching matching = match_labelled(records, settings, std::nullopt, run);
  const match::Report report = match::report(records, matching, settings.matcher);
  for (std::string warning : report.warnings) {
    if (warning.ends_with('.')) warning.pop_back();  // As a table's other warnings.
    warnings.push_back(std::move(warning));
  }
  const auto record_number = [](uint32_t row) { return nlohmann::ordered_json(row + 1); };
  matcher_report_ =
      describe_report(report, matching.model, settings.matcher, "record", record_number).dump();
  return likeness_of(std::move(matching.clustering));
}

void TableDedupe::write_table(table::Form form, const table::Sink& sink) const {
  const auto write = [&](const table::Sink& text) {
    dedupe::write_table(reader_, findings_, options_.action, text);
  };
  table::write_back(reader_, form, write, sink);
}

void TableDedupe::write_report(dedupe::ReportOptions options, const table::Sink& sink) const {
  options.matching = matcher_report_;
  dedupe::write_report(reader_, findings_, options, sink);
}

}  // namespace reconciler::service
