#include "schema/ordering.hpp"

#include <algorithm>
#include <unordered_set>

#include "support/sorting.hpp"

namespace reconciler::match {

std::vector<bool> Ordering::firsts() const {
  std::vector<bool> is_first(rows.size());
  for (size_t record = 0; record < size(); ++record) is_first[rows[starts[record]]] = true;
  return is_first;
}

Ordering order_rows(const Records& records, std::span<const FieldValues> fields,
                    std::span<const ColumnRole> roles, const Bars& bars, const Run& run,
                    const Workers& workers) {
  std::vector<uint64_t> content(records.size());
  std::vector<Packed> order(records.size());
  workers.in_chunks("ordering", order.size(), [&](size_t, size_t begin, size_t end) {
    for (const FieldValues& field : fields) {
      for (size_t row = begin; row < end; ++row)
        content[row] = mix(content[row] + field.values[field.of_row[row]].hash);
    }
    for (size_t row = begin; row < end; ++row) order[row] = packed(first_of(content[row]), row);
  });
  radix_sort(order, kByFirst);

  std::unordered_set<uint32_t> decided;
  for (const auto& [a, b] : run.together) decided.insert({a, b});
  const auto id_role = std::ranges::find(roles, Role::Id, &ColumnRole::role);
  const auto id = id_role == roles.end() ? std::nullopt : records.find(id_role->column);
  const auto rank = [&](uint32_t row) { return std::pair(content[row], bars.hash_of_rules(row)); };
  const auto before = [&](uint32_t a, uint32_t b) {
    if (rank(a) != rank(b)) return rank(a) < rank(b);
    for (const FieldValues& field : fields) {
      if (field.of_row[a] != field.of_row[b])
        return field.values[field.of_row[a]].text() < field.values[field.of_row[b]].text();
    }
    const auto name = [&](uint32_t row) {
      return std::tuple(records.source(row), id ? records.cell(row, *id) : "", row);
    };
    return name(a) < name(b);
  };
  std::vector<std::span<Packed>> ties;
  each_run(order, [&](std::span<Packed> run_of_ties) { ties.push_back(run_of_ties); });
  workers.in_chunks("ordering", ties.size(), [&](size_t, size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) std::ranges::sort(ties[i], before, second_of);
  });

  Ordering result{.rows = std::vector<uint32_t>(order.size())};
  result.starts.reserve(order.size() + 1);
  result.contents.reserve(order.size());
  std::ranges::transform(order, result.rows.begin(), second_of);
  const auto stands_alone = [&](uint32_t row) {
    return decided.contains(row) || bars.singles_out(row);
  };
  for (uint32_t i = 0; i < order.size(); ++i) {
    const uint32_t row = result.rows[i], last = result.rows[i - (i > 0)];
    prefetch(&content[result.rows[std::min<size_t>(i + 16, order.size() - 1)]]);
    if (i > 0 && content[row] == content[last] && rank(row) == rank(last) && !stands_alone(row) &&
        !stands_alone(last))
      continue;
    result.starts.push_back(i);
    result.contents.push_back(content[row]);
  }
  result.starts.push_back(order.size());
  return result;
}

}  // namespace reconciler::match
