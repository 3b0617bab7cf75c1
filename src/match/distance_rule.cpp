#include "distance_rule.hpp"

#include <algorithm>
#include <mutex>

#include "disjoint_sets.hpp"
#include "hashing.hpp"
#include "reconciler/text/distance.hpp"
#include "reconciler/text/fold.hpp"
#include "sorting.hpp"

namespace reconciler::match {
namespace {

/// Keeps a sum that is the threshold on paper from missing it by rounding.
constexpr double kRounding = 1e-9;

std::string_view cell_named(const Records& records, uint32_t row, std::optional<size_t> column) {
  return column ? table::trimmed(records.cell(row, *column)) : "";
}

/// The compared cells of all records.
class Spelled {
 public:
  struct Text {
    std::string_view text;
    uint64_t letters = 0;  ///< One bit for each code point, shared by many.
    double length = 0;
  };

  Spelled(const DistanceRule& rule, const Records& records, std::span<const uint32_t> rows)
      : limit_(rule.threshold + kRounding), texts_(rows.size() * rule.weights.size()) {
    for (const auto& [name, weight] : rule.weights) {
      const auto column = records.find(name);
      for (size_t i = 0; i < rows.size(); ++i) {
        Text& text = texts_[i * rule.weights.size() + weights_.size()];
        text.text = cell_named(records, rows[i], column);
        for (const char32_t point : text::code_points(text.text)) {
          text.letters |= uint64_t{1} << point % 61;
          ++text.length;
        }
      }
      weights_.push_back(weight);
    }
  }

  std::span<const Text> operator[](size_t i) const {
    return {texts_.data() + i * weights_.size(), weights_.size()};
  }

  bool is_blank(size_t i) const {
    return std::ranges::all_of((*this)[i], [](const Text& text) { return text.text.empty(); });
  }

  double distance(size_t a, size_t b, size_t field) const {
    const Text &x = (*this)[a][field], &y = (*this)[b][field];
    if (x.text == y.text) return 0;
    return weights_[field] * static_cast<double>(text::levenshtein(x.text, y.text)) /
           std::max(x.length, y.length);
  }

  bool are_close(size_t a, size_t b) const {
    double least = 0;
    for (size_t field = 0; field < weights_.size(); ++field) {
      const Text &x = (*this)[a][field], &y = (*this)[b][field];
      // Each letter that the other lacks takes an edit.
      const int lacking =
          std::max(count_bits(x.letters & ~y.letters), count_bits(y.letters & ~x.letters));
      least += weights_[field] * std::max<double>(lacking, std::abs(x.length - y.length)) /
               std::max({x.length, y.length, 1.0});
      if (least > limit_) return false;
    }
    double sum = 0;
    for (size_t field = 0; field < weights_.size(); ++field) sum += distance(a, b, field);
    return sum <= limit_ && !is_blank(a) && !is_blank(b);
  }

 private:
  double limit_;
  std::vector<double> weights_;
  std::vector<Text> texts_;
};

uint64_t discriminator_key(const DistanceRule& rule, const Records& records, uint32_t row,
                           std::optional<size_t> column) {
  if (rule.discriminator.empty()) return 1;
  const std::string_view value = cell_named(records, row, column);
  return value.empty() ? 0 : hash_of(value);
}

/// Joins rows, unless that would put together what must stay apart.
class GuardedSets {
 public:
  GuardedSets(const Records& records, bool one_per_source, const Run& run) : sets_(records.size()) {
    for (uint32_t row = 0; one_per_source && row < records.size(); ++row) {
      marks_[row].push_back(records.source(row));
    }
    uint32_t mark = records.sources().size();
    for (const auto& [a, b] : run.apart) {
      marks_[a].push_back(mark);
      marks_[b].push_back(mark++);
    }
    for (const auto& [a, b] : run.together) join(a, b, true);
  }

  bool is_guarded() const { return !marks_.empty(); }
  uint32_t find(uint32_t row) { return sets_.find(row); }

  void join(uint32_t a, uint32_t b, bool forced = false) {
    const auto [kept, gone] = std::minmax({find(a), find(b)});
    if (kept == gone) return;
    if (is_guarded()) {
      auto &ours = marks_[kept], &theirs = marks_[gone];
      if (!forced && std::ranges::find_first_of(ours, theirs) != ours.end()) return;
      ours.insert(ours.end(), theirs.begin(), theirs.end());
    }
    sets_.join(kept, gone);
  }

 private:
  DisjointSets sets_;
  std::unordered_map<uint32_t, std::vector<uint32_t>> marks_;  ///< No set may hold one twice.
};

}  // namespace

uint64_t distance_key(const DistanceRule& rule, const Records& records, uint32_t row) {
  return discriminator_key(rule, records, row, records.find(rule.discriminator));
}

Clustering link_by_distance(const DistanceRule& rule, const Records& records, bool one_per_source,
                            const Run& run, const Workers& workers) {
  std::vector<Keyed> order;
  const auto discriminator = records.find(rule.discriminator);
  for (uint32_t row = 0; row < records.size(); ++row) {
    if (const auto key = discriminator_key(rule, records, row, discriminator))
      order.push_back({key, row});
  }
  std::vector<std::optional<size_t>> columns;
  for (const auto& [name, weight] : rule.weights) columns.push_back(records.find(name));
  const auto compare_rows = [&](uint32_t a, uint32_t b) {
    for (const auto column : columns) {
      if (const int sign = cell_named(records, a, column).compare(cell_named(records, b, column)))
        return sign;
    }
    return 0;
  };
  sort_by_hash(order, [&](uint32_t a, uint32_t b) { return compare_rows(a, b) < 0; });

  GuardedSets sets(records, one_per_source, run);
  std::vector<uint32_t> rows;
  std::vector<uint64_t> keys;
  std::vector<std::pair<size_t, uint32_t>> copies;
  for (const auto& [key, row] : order) {
    if (!sets.is_guarded() && !rows.empty() && keys.back() == key &&
        compare_rows(rows.back(), row) == 0) {
      copies.emplace_back(rows.size() - 1, row);
    } else {
      rows.push_back(row);
      keys.push_back(key);
    }
  }
  const Spelled spelled(rule, records, rows);
  for (const auto& [original, row] : copies) {
    if (!spelled.is_blank(original)) sets.join(rows[original], row);
  }

  constexpr size_t kStep = 256;
  std::vector<std::vector<RowPair>> close((rows.size() + kStep - 1) / kStep);
  workers.each("comparing", close.size(), [&](size_t step) {
    for (size_t a = step * kStep; a < std::min(rows.size(), (step + 1) * kStep); ++a) {
      for (size_t b = a + 1; b < rows.size() && keys[b] == keys[a]; ++b) {
        if (spelled.are_close(a, b)) close[step].emplace_back(rows[a], rows[b]);
      }
    }
  });
  for (const auto& pairs : close) {
    for (const auto& [a, b] : pairs) sets.join(a, b);
  }
  Clustering result{.confidence = std::vector<float>(records.size(), 1)};
  for (uint32_t row = 0; row < records.size(); ++row) result.cluster.push_back(sets.find(row));
  return result;
}

Explanation explain_distance(const DistanceRule& rule, const Records& records,
                             std::span<const uint32_t> first, std::span<const uint32_t> second) {
  std::optional<Explanation> closest;
  for (const uint32_t a : first) {
    for (const uint32_t b : second) {
      const Spelled spelled(rule, records, std::array{a, b});
      const uint64_t key = distance_key(rule, records, a);
      const bool compared = key != 0 && key == distance_key(rule, records, b);
      Explanation pair{.probability = compared && spelled.are_close(0, 1) ? 1.0 : 0.0};
      for (const auto& [name, weight] : rule.weights) {
        const size_t field = pair.fields.size();
        const double distance = spelled.distance(0, 1, field);
        pair.fields.push_back({name, std::string(spelled[0][field].text),
                               std::string(spelled[1][field].text),
                               distance == 0 ? "same" : "different", distance});
        pair.score += distance;
      }
      const auto rank = [](const Explanation& e) { return std::pair(-e.probability, e.score); };
      if (!closest || rank(pair) < rank(*closest)) closest = std::move(pair);
    }
  }
  return closest.value_or(Explanation{});
}

}  // namespace reconciler::match
