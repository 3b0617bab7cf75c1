#include "reconciler/service/table_dedupe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "reconciler/match/matcher.hpp"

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
                                   const std::vector<size_t>& compared_places,
                                   std::vector<std::string>& warnings) {
  settings.one_per_source = false;  // The table is one source.
  for (const auto& [column, role] : settings.roles) {
    if (records.find(column)) continue;
    warnings.push_back(
        fmt::format("The table has no column '{}', which match.roles names", column));
  }
  std::set<size_t> compared;
  for (const size_t place : compared_places) compared.insert(records.columns_of(0)[place]);
  for (size_t column = 0; column < records.columns().size(); ++column) {
    if (compared.contains(column)) continue;
    settings.roles.push_back({records.columns()[column], match::Role::Ignore});
  }
  if (settings.distance_rule && !fits_distance_rule(*settings.distance_rule, records, compared)) {
    settings.distance_rule.reset();
    warnings.emplace_back(
        "The learned model was used, as the distance rule names a column that is not compared");
  }
  return settings;
}

}  // namespace

TableDedupe::TableDedupe(const InputFile& file, dedupe::Options options, std::string name,
                         const match::Settings& matching)
    : options_(std::move(options)), reader_(file, std::move(name), options_.reading) {
  if (options_.compares_letters()) reader_.require_utf8();
  std::vector<std::string> warnings;
  findings_ = dedupe::find_duplicates(reader_, options_, [&](const std::vector<size_t>& compared) {
    const table::Table table(reader_.source());
    if (table.size() == 0) return std::vector<uint32_t>();
    match::Records records;
    records.add(table);
    const auto settings = settings_for_table(matching, records, compared, warnings);
    return match::match(records, settings).clustering.cluster;
  });
  for (std::string& warning : warnings) warn(std::move(warning));
}

void TableDedupe::write_table(table::Form form, const table::Sink& sink) const {
  const auto write =
      options_.action == dedupe::Action::Remove ? dedupe::write_unique : dedupe::write_flagged;
  table::write_back(
      reader_, form, [&](const table::Sink& text) { write(reader_, findings_, text); }, sink);
}

void TableDedupe::write_report(const dedupe::ReportOptions& options,
                               const table::Sink& sink) const {
  dedupe::write_report(reader_, findings_, options, sink);
}

}  // namespace reconciler::service
