#include "model/scorer.hpp"

#include <algorithm>
#include <cmath>

#include "model/pool.hpp"
#include "reconciler/match/comparer.hpp"
#include "roles/levels.hpp"

namespace reconciler::match {
namespace {

/// Frequencies are smoothed as if this many more records had been seen.
constexpr double kImaginedRecords = 100;
/// The score of copies, at least.
constexpr double kCopyScore = 5;
/// The score of a pair with an objection, at most: doubtful, and apart.
constexpr double kObjectedScore = -0.5;
/// Bounds on what cluster sizes add to a score, so that evidence can always outweigh them.
constexpr double kLeastForSizes = -3, kMostForJoiningRecord = 5, kMostForJoiningGroups = 1;
/// How often relatives show a level that is usual for them.
constexpr double kUsualRate = 0.1;
/// Keeps the product over all fields within a double.
constexpr double kGreatestRatio = 1e9;

/// The level for values that are found in each other's sibling field. A blank there cannot object.
Level crossing(bool one_way, bool other_way, bool has_blank) {
  if (!one_way && !other_way) return kDifferent;
  return (one_way && other_way) || has_blank ? kSwapped : kStrayed;
}

constexpr size_t kPairsAtOnce = 256;

uint32_t others_among(uint32_t holders, uint32_t own) { return holders - std::min(holders, own); }

}  // namespace

Scorer::Scorer(const Parameters& parameters, const Encoded& records)
    : parameters_(parameters), records_(records), objections_(parameters) {
  const auto& fields = parameters.fields;
  for (const Field& field : fields) weights_.push_back(weights_of(field));
  uint64_t placed = 0;
  const auto is_placed = [&](uint32_t field) { return (placed >> field & 1) != 0; };
  for (size_t round = 0; round < fields.size(); ++round) {
    for (uint32_t field = 0; field < fields.size(); ++field) {
      if (is_placed(field) || !std::ranges::all_of(fields[field].parents, is_placed)) continue;
      parents_first_.push_back(field);
      placed |= uint64_t{1} << field;
    }
  }
}

Scorer::FieldWeights Scorer::weights_of(const Field& field) {
  const double per_record = 1 / (static_cast<double>(field.filled) + kImaginedRecords);
  // The chance that another entity has a value that no other record was seen with.
  const double unseen = std::max(kImaginedRecords * per_record * field.chance[kSame],
                                 std::min(field.chance[kSame], per_record));
  FieldWeights weights;
  for (size_t context = 0; context < kContexts; ++context) {
    const Rates& rates = field.rates[context];
    for (size_t level = 0; level < kLevels; ++level) {
      // A near miss of a common value is at most as telling as that value itself.
      const double like_same =
          level == kDifferent ? 0 : std::min(1.0, rates.match[level] / rates.match[kSame]);
      const double chance = (level == kSame ? 0 : field.chance[level]) + like_same * unseen;
      // A context that never showed a rare level is no proof that it is rarer there.
      const double kept = std::clamp(rates.chance[level] / field.chance[level],
                                     level == kDifferent ? 0.001 : 0.25, 1.0);
      const double implied = std::max(0.0, rates.chance[level] - field.chance[level]);
      const bool usual = is_usual_for_relatives(field, static_cast<Level>(level));
      weights[context][level] = {
          .base = std::max((chance * kept + implied) / rates.match[level], 1 / kGreatestRatio),
          .per_other = like_same * per_record * kept * (1 - implied) / rates.match[level],
          .shared = usual ? kUsualRate / rates.match[level] : rates.shared,
          .unshared = usual ? 0 : 1 - rates.shared};
    }
  }
  return weights;
}

/// For a field that is blank in neither record.
inline Observation Scorer::compare_cells(RowPair pair, size_t index) const {
  const auto [a, b] = pair;
  const Field& field = parameters_.fields[index];
  const Value &x = records_.value(a, index), &y = records_.value(b, index);
  Level level = compare_values(x, y, field.role, parameters_.nicknames);
  for (const uint32_t sibling : field.siblings) {
    if (level <= kSwapped) break;
    const Value &beside_x = records_.value(a, sibling), &beside_y = records_.value(b, sibling);
    level = std::min(level, crossing(is_strayed(x, beside_y), is_strayed(y, beside_x),
                                     beside_x.hash == 0 || beside_y.hash == 0));
  }
  return {level, others_among(std::max(x.count, y.count), level == kSame ? 2 : 1)};
}

/// Each step asks memory for what the next needs, for all pairs at once.
void Scorer::observe_field(std::span<const RowPair> pairs, size_t field,
                           Observation* observations) const {
  const auto observation = [&](size_t i) -> Observation& {
    return observations[i * weights_.size() + field];
  };
  // Blank, equal and unequal cells come in no order, so they are told apart without a branch.
  std::array<uint16_t, kPairsAtOnce + 1> equal, unequal;
  size_t equal_count = 0, unequal_count = 0;
  for (size_t i = 0; i < pairs.size(); ++i) {
    const uint32_t x = records_.cells(pairs[i].first)[field];
    const uint32_t y = records_.cells(pairs[i].second)[field];
    const size_t filled = std::min(x, y) != 0, same = x == y;
    observation(i) = {};
    equal[equal_count] = unequal[unequal_count] = i;
    equal_count += filled & same;
    unequal_count += filled & ~same;
  }
  const auto counts = records_.counts(field);
  for (const size_t i : std::span(equal.data(), equal_count))
    observation(i) = {kSame, others_among(counts[records_.cells(pairs[i].first)[field]], 2)};

  const std::span rest(unequal.data(), unequal_count);
  for (const size_t i : rest) {
    prefetch(&records_.value(pairs[i].first, field));
    prefetch(&records_.value(pairs[i].second, field));
  }
  for (const size_t i : rest) {
    records_.value(pairs[i].first, field).prefetch_text();
    records_.value(pairs[i].second, field).prefetch_text();
    for (const uint32_t sibling : parameters_.fields[field].siblings) {
      prefetch(&records_.value(pairs[i].first, sibling));
      prefetch(&records_.value(pairs[i].second, sibling));
    }
  }
  for (const size_t i : rest) observation(i) = compare_cells(pairs[i], field);
}

void Scorer::observe(std::span<const RowPair> pairs, Observation* observations) const {
  for (size_t start = 0; start < pairs.size(); start += kPairsAtOnce) {
    const auto some = pairs.subspan(start, std::min(kPairsAtOnce, pairs.size() - start));
    for (const auto& [first, second] : some) {
      records_.prefetch_cells(first);
      records_.prefetch_cells(second);
    }
    for (size_t field = 0; field < weights_.size(); ++field)
      observe_field(some, field, observations + start * weights_.size());
  }
}

inline void Scorer::include(Likelihoods& total, size_t index, Context context, Level level,
                            double ratio) const {
  const Weight& weight = weights_[index][context][level];
  total.match *= ratio;
  total.relatives *= weight.shared * ratio + weight.unshared;
}

Likelihoods Scorer::weigh(const Observation* observations) const {
  Likelihoods total;
  for (size_t field = 0; field < weights_.size(); ++field) {
    const Context context = context_of(parameters_.fields[field], observations);
    include(total, field, context, observations[field].level,
            ratio(field, context, observations[field]));
  }
  return total;
}

double Scorer::log_odds(Likelihoods likelihoods) const {
  return std::log(parameters_.match_odds * likelihoods.match /
                  (1 + parameters_.relative_odds * likelihoods.relatives));
}

double Scorer::most_when_objected(size_t a, size_t b) const {
  return kObjectedScore - std::max(0.0, size_prior(a, b));
}

std::vector<float> Scorer::scores(std::span<const RowPair> pairs) const {
  std::vector<float> scores(pairs.size());
  std::vector<Observation> observations(std::min(kPairsAtOnce, pairs.size()) * weights_.size());
  for (size_t start = 0; start < pairs.size(); start += kPairsAtOnce) {
    const auto some = pairs.subspan(start, std::min(kPairsAtOnce, pairs.size() - start));
    observe(some, observations.data());
    for (size_t i = 0; i < some.size(); ++i) {
      scores[start + i] =
          static_cast<float>(score(some[i], observations.data() + i * weights_.size()));
    }
  }
  return scores;
}

double Scorer::score(RowPair pair, const Observation* observations) const {
  const auto [a, b] = pair;
  const double score = log_odds(weigh(observations));
  if (objections_.apply_to(observations)) return std::min(score, most_when_objected(1, 1));
  // Copies have neighbouring numbers, which saves asking about all other pairs.
  const bool near = std::max(a, b) - std::min(a, b) <= kMaxBlock;
  return near && records_.are_copies(a, b) ? std::max(score, kCopyScore) : score;
}

inline Finding Scorer::compare_pools(size_t index, Context context, const Pool& a,
                                     const Pool& b) const {
  const Field& field = parameters_.fields[index];
  const auto compare = [&](const Pool::Entry& x, const Pool::Entry& y) {
    Level level = x.value == y.value
                      ? kSame
                      : compare_values(*x.value, *y.value, field.role, parameters_.nicknames);
    for (const uint32_t sibling : field.siblings) {
      if (level <= kSwapped) break;
      level = std::min(level,
                       crossing(b.has_strayed(*x.value, sibling), a.has_strayed(*y.value, sibling),
                                a[sibling].empty() || b[sibling].empty()));
    }
    const uint32_t others = level == kSame
                                ? others_among(x.value->count, a.holders(x) + b.holders(y))
                                : std::max(others_among(x.value->count, a.holders(x)),
                                           others_among(y.value->count, b.holders(y)));
    return Finding{level, ratio(index, context, {level, others}), x.value, y.value};
  };

  Finding finding;
  uint32_t most_a = a[index][0].records, most_b = b[index][0].records;
  if (a[index].size() + b[index].size() == 2) {
    finding = compare(a[index][0], b[index][0]);
  } else {
    double sum = 0, total = 0, best = 0;
    for (const auto& x : a[index]) {
      for (const auto& y : b[index]) {
        const Finding found = compare(x, y);
        const double weight = x.records * y.records, part = weight * std::sqrt(found.ratio);
        sum += part;
        total += weight;
        if (part > best) finding = found;
        best = std::max(best, part);
        most_a = std::max(most_a, x.records);
        most_b = std::max(most_b, y.records);
      }
    }
    // The mean of the roots, so that a stray value in a large group says little.
    finding.ratio = (sum / total) * (sum / total);
  }
  // A difference that both sides repeat is unlikely to be a slip.
  if (finding.ratio < 1 && most_a + most_b > 2) {
    const auto [fewer, more] = std::minmax(most_a, most_b);
    finding.ratio = std::pow(finding.ratio, 1 + std::log(fewer) / 2 + std::log(more) / 10);
  }
  return finding;
}

double Scorer::score(Group a, Group b, Finding* findings) const {
  std::array<Finding, kMaxFields> own_findings;
  if (findings == nullptr) findings = own_findings.data();
  const Pool first(records_, a), second(records_, b);
  Likelihoods total;
  for (const uint32_t field : parents_first_) {
    if (first[field].empty() || second[field].empty()) {
      findings[field] = {.first = first[field].empty() ? nullptr : first[field][0].value,
                         .second = second[field].empty() ? nullptr : second[field][0].value};
      continue;
    }
    const Context context = context_of(parameters_.fields[field], findings);
    findings[field] = compare_pools(field, context, first, second);
    include(total, field, context, findings[field].level, findings[field].ratio);
  }
  const double score = log_odds(total);
  if (objections_.apply_to(findings))
    return std::min(score, most_when_objected(a.size(), b.size()));
  const bool copies = a.size() + b.size() == 2 && records_.are_copies(a[0], b[0]);
  return copies ? std::max(score, kCopyScore) : score;
}

double Scorer::size_prior(size_t a, size_t b) const {
  const auto& sizes = parameters_.cluster_sizes;
  if (sizes.empty()) return 0;
  const auto clusters = [&](size_t size) { return sizes[std::min(size, sizes.size() - 1)]; };
  // The odds if the number of clusters of each size were Poisson, the smaller taken as one record.
  const double odds = static_cast<double>(a + b) * clusters(a + b) / (clusters(a) * clusters(b));
  const double most = std::min(a, b) > 1 ? kMostForJoiningGroups : kMostForJoiningRecord;
  return std::clamp(std::log(odds / parameters_.match_odds), kLeastForSizes, most);
}

}  // namespace reconciler::match
