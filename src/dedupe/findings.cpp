#include "reconciler/dedupe/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "grouping.hpp"
#include "ranking.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/base/parallel.hpp"
#include "scan.hpp"

namespace reconciler::dedupe {
namespace {

Grouping group_by_label(const std::vector<uint32_t>& labels) {
  Grouping grouping{Kind::Fuzzy, std::vector<RowNumber>(labels.size())};
  std::unordered_map<uint32_t, RowNumber> firsts;
  for (RowNumber row = 0; row < labels.size(); ++row) {
    grouping.originals[row] = firsts.try_emplace(labels[row], row).first->second;
  }
  return grouping;
}

/// Makes the member that comes first in `order` the original of each group.
void choose_originals(Grouping& grouping, const std::vector<RowNumber>& order) {
  std::vector<RowNumber> chosen(order.size());
  for (size_t rank = order.size(); rank-- > 0;)
    chosen[grouping.originals[order[rank]]] = order[rank];
  for (RowNumber& original : grouping.originals) original = chosen[original];
}

void warn_of_blanks(const Scan& scan, Findings& findings) {
  if (scan.hashes.empty()) return;
  if (const auto blanks = std::ranges::count(scan.hashes.back(), kSkipped)) {
    findings.warnings.push_back(fmt::format(
        "{} {} an empty key cell, and no such row is a partial duplicate; set blanks to match to "
        "compare them too",
        blanks, blanks == 1 ? "row has" : "rows have"));
  }
}

// Taken for one record, `{"data": [{...}, {...}]}` would seem to have no duplicates.
void refuse_wrapped_records(const table::Reader& reader, const Rows& rows) {
  if (reader.layout().format != table::Format::JsonLines || rows.size() != 1) return;
  for (const std::string& column : reader.layout().columns) {
    const size_t item = column.find(".1.");
    if (item == std::string::npos) continue;
    throw Error(Fault::BadInput, "{} is a single JSON object; give only the array in its '{}'",
                reader.name(), column.substr(0, item));
  }
}

}  // namespace

std::string_view name_of(Kind kind) {
  return kind == Kind::Strict ? "strict" : kind == Kind::Partial ? "partial" : "fuzzy";
}

size_t Findings::count(Kind kind) const {
  // Without a branch on each row, which the processor could not predict.
  const auto own = std::ranges::find(groupings, kind, &Grouping::kind);
  if (own == groupings.end()) return 0;
  size_t duplicates = 0;
  for (RowNumber row = 0; row < rows.size(); ++row) {
    bool counts = own->originals[row] != row;
    for (auto other = groupings.begin(); other != own; ++other) {
      counts &= other->originals[row] == row;
    }
    duplicates += counts ? 1 : 0;
  }
  return duplicates;
}

Findings find_duplicates(const table::Reader& reader, const Options& options,
                         const Clusterer& clusterer) {
  const Plan plan = make_plan(reader.layout(), options);
  Scan scan = scan_rows(reader, plan);
  refuse_wrapped_records(reader, scan.rows);
  Findings findings{
      .rows = std::move(scan.rows), .has_ids = plan.id.has_value(), .warnings = reader.warnings()};
  std::ranges::copy(plan.warnings, std::back_inserter(findings.warnings));
  warn_of_blanks(scan, findings);

  findings.groupings.resize(plan.comparisons.size());
  parallel_for(plan.comparisons.size(), [&](size_t i) {
    const std::vector<uint64_t> hashes = std::move(scan.hashes[i]);
    findings.groupings[i] = {plan.comparisons[i].kind, group_by_hash(hashes)};
  });
  verify_groups(reader, findings.rows, plan.comparisons, findings.groupings);
  if (options.sought == Sought::Fuzzy) {
    findings.groupings.push_back(group_by_label(clusterer(plan.fuzzy_columns)));
  }

  if (options.keep == Keep::First) return findings;
  findings.order.resize(findings.rows.size());
  std::iota(findings.order.begin(), findings.order.end(), 0);
  if (plan.greatest) {
    sort_by_greatest(reader, findings.rows, *plan.greatest, findings.order);
  } else {
    std::ranges::reverse(findings.order);
  }
  for (Grouping& grouping : findings.groupings) choose_originals(grouping, findings.order);
  return findings;
}

}  // namespace reconciler::dedupe
