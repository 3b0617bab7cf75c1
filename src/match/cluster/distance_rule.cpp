#include "cluster/distance_rule.hpp"

#include <algorithm>
#include <unordered_map>

#include "reconciler/match/disjoint_sets.hpp"
#include "reconciler/text/distance.hpp"
#include "reconciler/text/fold.hpp"
#include "support/hashing.hpp"
#include "support/sorting.hpp"

namespace reconciler::match {
namespace {

/// A row, with the hash of its discriminator.
struct Keyed {
  uint64_t key;
  uint32_t row;
};

/// Keeps a sum that is the threshold on paper from missing it by rounding.
constexpr double kRounding = 1e-9;
constexpr size_t kRecordsInStep = 256;

std::string_view cell_named(const Records& records, uint32_t row, std::optional<size_t> column) {
  return column ? table::trimmed(records.cell(row, *column)) : "";
}

/// The compared cells of all records.
class Spelled {
 public:
  struct Text {
    std::string text;      ///< Without letter case.
    uint64_t letters = 0;  ///< One bit for each code point, shared by many.
    double length = 0;
  };

  Spelled(const DistanceRule& rule, const Records& records, std::span<const Keyed> rows)
      : limit_(rule.threshold + kRounding), texts_(rows.size() * rule.weights.size()) {
    for (const auto& [name, weight] : rule.weights) {
      const auto column = records.find(name);
      for (size_t i = 0; i < rows.size(); ++i) {
        Text& text = texts_[i * rule.weights.size() + weights_.size()];
        text.text = text::fold(cell_named(records, rows[i].row, column), {.letter_case = true});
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
  return value.empty() ? 0 : hash_of(text::fold(value, {.letter_case = true}));
}

/// The rows that may be compared, by discriminator and then by content.
std::vector<Keyed> sorted_by_block(const DistanceRule& rule, const Records& records) {
  std::vector<Keyed> sorted;
  const auto discriminator = records.find(rule.discriminator);
  for (uint32_t row = 0; row < records.size(); ++row) {
    if (const auto key = discriminator_key(rule, records, row, discriminator))
      sorted.push_back({key, row});
  }
  std::vector<std::optional<size_t>> columns;
  columns.reserve(rule.weights.size());
  for (const auto& [name, weight] : rule.weights) columns.push_back(records.find(name));
  std::ranges::sort(sorted, [&](const Keyed& a, const Keyed& b) {
    if (a.key != b.key) return a.key < b.key;
    for (const auto column : columns) {
      const auto x = cell_named(records, a.row, column), y = cell_named(records, b.row, column);
      if (x != y) return x < y;
    }
    return a.row < b.row;
  });
  return sorted;
}

/// The close pairs that start at the first few `places` of `sorted`: all, or enough to connect
/// them.
std::vector<RowPair> links_from(std::span<const uint32_t> places, std::span<const Keyed> sorted,
                                const Spelled& spelled, bool all) {
  const size_t starts = std::min(kRecordsInStep, places.size());
  const auto key = [&](size_t i) { return sorted[places[i]].key; };
  size_t reach = starts;
  while (reach < places.size() && key(reach) == key(starts - 1)) ++reach;
  DisjointSets connected(reach);
  std::vector<RowPair> links;
  for (uint32_t a = 0; a < starts; ++a) {
    for (uint32_t b = a + 1; b < reach && key(b) == key(a); ++b) {
      if (!spelled.are_close(places[a], places[b])) continue;
      if (!all && connected.find(a) == connected.find(b)) continue;
      connected.join(a, b);
      links.emplace_back(sorted[places[a]].row, sorted[places[b]].row);
    }
  }
  return links;
}

/// Joins rows, unless that would put together what must stay apart.
class GuardedSets {
 public:
  GuardedSets(size_t rows, const Bars& bars, const Run& run) : bars_(bars), sets_(rows) {
    for (uint32_t row = 0; is_guarded() && row < rows; ++row) marks_.push_back(bars.marks_of(row));
    for (const auto& [a, b] : run.together) join(a, b, true);
  }

  bool is_guarded() const { return !bars_.empty(); }
  uint32_t find(uint32_t row) { return sets_.find(row); }
  std::vector<ScoredPair> links() && { return std::move(links_); }

  void join(uint32_t a, uint32_t b, bool forced = false) {
    const auto [kept, gone] = std::minmax({find(a), find(b)});
    if (kept == gone) return;
    if (is_guarded()) {
      if (!forced && marks_[kept].clash_with(marks_[gone])) return;
      marks_[kept].add(marks_[gone]);
    }
    sets_.join(kept, gone);
    links_.push_back({a, b, 1});
  }

 private:
  const Bars& bars_;
  DisjointSets sets_;
  std::vector<Marks> marks_;
  std::vector<ScoredPair> links_;
};

}  // namespace

uint64_t distance_key(const DistanceRule& rule, const Records& records, uint32_t row) {
  return discriminator_key(rule, records, row, records.find(rule.discriminator));
}

Clustering link_by_distance(const DistanceRule& rule, const Records& records, const Bars& bars,
                            const Run& run, const Workers& workers) {
  GuardedSets sets(records.size(), bars, run);
  const auto sorted = sorted_by_block(rule, records);
  const Spelled spelled(rule, records, sorted);
  // Unless some links may be refused, one of several equal records can stand for them all.
  std::vector<uint32_t> distinct;
  for (uint32_t i = 0; i < sorted.size(); ++i) {
    if (spelled.is_blank(i)) continue;
    const bool repeats = i > 0 && !sets.is_guarded() && sorted[i - 1].key == sorted[i].key &&
                         std::ranges::equal(spelled[i - 1], spelled[i], {}, &Spelled::Text::text,
                                            &Spelled::Text::text);
    if (repeats) sets.join(sorted[i - 1].row, sorted[i].row);
    if (!repeats) distinct.push_back(i);
  }

  std::vector<std::vector<RowPair>> links((distinct.size() + kRecordsInStep - 1) / kRecordsInStep);
  workers.each("comparing", links.size(), [&](size_t step) {
    links[step] = links_from(std::span(distinct).subspan(step * kRecordsInStep), sorted, spelled,
                             sets.is_guarded());
  });
  for (const auto& pairs : links) {
    for (const auto& [a, b] : pairs) sets.join(a, b);
  }
  Clustering result{.confidence = std::vector<float>(records.size(), 1)};
  for (uint32_t row = 0; row < records.size(); ++row) result.cluster.push_back(sets.find(row));
  result.links = std::move(sets).links();
  return result;
}

Explanation explain_distance(const DistanceRule& rule, const Records& records,
                             std::span<const uint32_t> first, std::span<const uint32_t> second) {
  std::optional<Explanation> closest;
  for (const uint32_t a : first) {
    for (const uint32_t b : second) {
      const Spelled spelled(rule, records, std::array{Keyed{0, a}, Keyed{0, b}});
      const uint64_t key = distance_key(rule, records, a);
      const bool compared = key != 0 && key == distance_key(rule, records, b);
      Explanation pair{.probability = compared && spelled.are_close(0, 1) ? 1.0 : 0.0};
      for (const auto& [name, weight] : rule.weights) {
        const size_t field = pair.fields.size();
        const double distance = spelled.distance(0, 1, field);
        pair.fields.push_back({name, spelled[0][field].text, spelled[1][field].text,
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
