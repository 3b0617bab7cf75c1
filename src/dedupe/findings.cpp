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

/// For a search that keeps another row than the first.
void rank_rows(const table::Reader& reader, const Plan& plan, Findings& findings) {
  findings.order.resize(findings.rows.size());
  std::iota(findings.order.begin(), findings.order.end(), 0);
  if (plan.greatest) {
    sort_by_greatest(reader, findings.rows, *plan.greatest, findings.order);
  } else {
    std::ranges::reverse(findings.order);
  }
  for (Grouping& grouping : findings.groupings) choose_originals(grouping, findings.order);
}

void spare(const std::vector<RowNumber>& rows, Findings& findings) {
  for (const RowNumber row : rows) {
    if (row >= findings.rows.size()) {
      throw Error(Fault::WrongCall, "There is no record {} to spare; the table has {}", row + 1,
                  findings.rows.size());
    }
    for (Grouping& grouping : findings.groupings) grouping.originals[row] = row;
  }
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

std::vector<uint32_t> Findings::group_numbers() const {
  std::vector<RowNumber> kept(rows.size());
  std::vector<bool> has_duplicates(rows.size());
  // An original can be another kind's duplicate, but it always ranks before its own.
  for (RowNumber rank = 0; rank < rows.size(); ++rank) {
    const RowNumber row = ranked(rank);
    const Grouping* grouping = grouping_of(row);
    kept[row] = grouping != nullptr ? kept[grouping->originals[row]] : row;
    has_duplicates[kept[row]] = grouping != nullptr;
  }
  std::vector<uint32_t> numbers(rows.size());
  uint32_t last = 0;
  for (RowNumber row = 0; row < rows.size(); ++row) {
    if (has_duplicates[kept[row]] && numbers[kept[row]] == 0) numbers[kept[row]] = ++last;
    numbers[row] = numbers[kept[row]];
  }
  return numbers;
}

std::vector<std::vector<RowNumber>> Findings::groups() const {
  const std::vector<uint32_t> numbers = group_numbers();
  std::vector<std::vector<RowNumber>> members(numbers.empty() ? 0 : std::ranges::max(numbers));
  for (RowNumber rank = 0; rank < rows.size(); ++rank) {
    if (const uint32_t number = numbers[ranked(rank)]) members[number - 1].push_back(ranked(rank));
  }
  return members;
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
    Likeness likeness = clusterer(plan.fuzzy_columns);
    findings.groupings.push_back(group_by_label(likeness.labels));
    findings.confidence = std::move(likeness.confidence);
    findings.doubts = std::move(likeness.doubts);
  }

  if (options.keep != Keep::First) rank_rows(reader, plan, findings);
  spare(options.spared, findings);
  return findings;
}

}  // namespace reconciler::dedupe
