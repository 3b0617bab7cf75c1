#include "reconciler/service/table_dedupe.hpp"

#include <algorithm>

#include "reconciler/match/matcher.hpp"

namespace reconciler::service {
namespace {

std::vector<uint32_t> cluster_table_rows(const table::Table& table,
                                         const std::vector<size_t>& compared) {
  if (table.size() == 0) return {};
  match::Records records;
  records.add(table);
  match::Settings settings;
  for (size_t column = 0; column < table.columns().size(); ++column) {
    if (std::ranges::binary_search(compared, column)) continue;
    settings.roles.push_back(
        {records.columns()[records.columns_of(0)[column]], match::Role::Ignore});
  }
  return match::match(records, settings).clustering.cluster;
}

}  // namespace

TableDedupe::TableDedupe(const InputFile& file, dedupe::Options options, std::string name)
    : options_(std::move(options)),
      reader_(file, std::move(name), {.delimiter = options_.delimiter}) {
  findings_ = dedupe::find_duplicates(reader_, options_, [&](const std::vector<size_t>& columns) {
    return cluster_table_rows(table::Table(file, {.delimiter = options_.delimiter}), columns);
  });
}

void TableDedupe::write_table(const table::Sink& sink) const {
  if (options_.action == dedupe::Action::Remove) {
    dedupe::write_unique(reader_, findings_, sink);
  } else {
    dedupe::write_flagged(reader_, findings_, sink);
  }
}

void TableDedupe::write_report(const dedupe::ReportOptions& options,
                               const table::Sink& sink) const {
  dedupe::write_report(reader_, findings_, options, sink);
}

}  // namespace reconciler::service
