#include "constraints.hpp"

#include <algorithm>
#include <unordered_map>

#include "identity.hpp"
#include "reconciler/match/disjoint_sets.hpp"

namespace reconciler::service::view {
namespace {

/// Takes constraints one by one, and passes over those that contradict what it has.
class Constraints {
 public:
  explicit Constraints(size_t rows) : sets_(rows) {}

  void keep_apart(const Rows& rows, const Rows& others) {
    for (const uint32_t row : rows) {
      for (const uint32_t other : others) {
        if (sets_.find(row) == sets_.find(other)) continue;
        kept_from_[sets_.find(row)].push_back(other);
        kept_from_[sets_.find(other)].push_back(row);
        run.apart.emplace_back(row, other);
      }
    }
  }

  void keep_together(const Rows& rows) {
    Rows firsts;  // One of each set of these rows that cannot be joined to the others.
    for (const uint32_t row : rows) {
      const auto joins = [&](uint32_t first) { return join(first, row); };
      if (std::ranges::none_of(firsts, joins)) firsts.push_back(row);
    }
  }

  match::Run run;

 private:
  bool join(uint32_t first, uint32_t second) {
    const auto [into, from] = std::minmax({sets_.find(first), sets_.find(second)});
    if (into == from) return true;
    const Rows& shunned = kept_from_[from];
    if (std::ranges::any_of(shunned,
                            [&, into = into](uint32_t row) { return sets_.find(row) == into; })) {
      return false;
    }
    std::ranges::copy(shunned, std::back_inserter(kept_from_[into]));
    sets_.join(into, from);
    run.together.emplace_back(first, second);
    return true;
  }

  match::DisjointSets sets_;
  std::unordered_map<uint32_t, Rows> kept_from_;  ///< By root.
};

}  // namespace

match::Run run_obeying(state::Decisions decisions, const std::vector<Batch::Member>& members) {
  if (decisions.empty()) return {};
  std::unordered_map<Serial, uint32_t> row_by_serial;
  for (uint32_t row = 0; row < members.size(); ++row) row_by_serial[members[row].serial] = row;
  const auto rows_of = [&](const Serials& serials, Rows rows = {}) {
    for (const Serial serial : serials) {
      if (row_by_serial.contains(serial)) rows.push_back(row_by_serial[serial]);
    }
    return rows;
  };
  Constraints constraints(members.size());
  std::ranges::reverse(decisions);
  for (const state::Decision& decision : decisions) {
    if (decision.kind == state::DecisionKind::Apart) {
      constraints.keep_apart(rows_of(decision.sources), rows_of(decision.others));
    } else {
      constraints.keep_together(rows_of(decision.others, rows_of(decision.sources)));
    }
  }
  return std::move(constraints.run);
}

match::Run run_obeying(state::Decisions decisions, const Batch& batch) {
  return run_obeying(with_copies(std::move(decisions), batch), batch.members());
}

}  // namespace reconciler::service::view
