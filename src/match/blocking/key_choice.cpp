#include "blocking/key_choice.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "blocking/candidates.hpp"

namespace reconciler::match {
namespace {

constexpr size_t kMostParts = 64;
constexpr size_t kMostBroadRules = 48;
constexpr size_t kMostRules = 24;
constexpr uint32_t kWordDraws = 3;
/// With fewer matches than this to go by, keys are not narrowed down.
constexpr double kMatchesToChooseBy = 100;

/// The share of the matches that a rule must add for one comparison a record, or for a million.
constexpr double kLeastYield = 0.002;
/// Of making and sorting a record's key, in comparisons.
constexpr double kCostOfKey = 0.25;

uint64_t bit(size_t index) { return uint64_t{1} << index; }

double pairs_among(size_t records) {
  return std::max(1.0, static_cast<double>(records) * (static_cast<double>(records) - 1) / 2);
}

/// Whole values first, then their halves, and some words of those that have many.
std::vector<KeyPart> possible_parts(const Encoded& records, std::span<const Field> fields,
                                    std::span<const uint32_t> sample) {
  constexpr size_t kLookedAt = 2000;
  std::vector<KeyPart> parts(fields.size());
  for (uint32_t field = 0; field < fields.size(); ++field) {
    parts[field].field = field;
    size_t filled = 0, bytes = 0, wordy = 0;
    for (size_t i = 0; i < sample.size() && filled < kLookedAt; ++i) {
      const Value& value = records.value(sample[i], field);
      filled += value.hash != 0;
      bytes += value.size;
      wordy += value.has_words;
    }
    const Role role = fields[field].role;
    if (bytes <= 3 * filled || role == Role::Gender) continue;
    const auto half = std::clamp<uint32_t>((bytes / filled + 1) / 2, 3, 12);
    parts.push_back({field, KeyPart::kHead, half});
    if (role != Role::Email) parts.push_back({field, KeyPart::kTail, half});
    if (wordy * 2 < filled || role == Role::Address) continue;
    for (uint32_t draw = 0; draw < kWordDraws; ++draw)
      parts.push_back({field, KeyPart::kWord, draw});
  }
  return parts;
}

double share_of_collisions(std::span<const uint32_t> hashes) {
  HashCounts seen(hashes.size());
  size_t colliding = 1;
  for (const uint32_t hash : hashes) {
    if (hash != 0) colliding += seen[hash]++;
  }
  // A few records are no proof that a part is common.
  constexpr double kImaginedPairs = 1000;
  return static_cast<double>(colliding) / (pairs_among(hashes.size()) + kImaginedPairs);
}

/// Sampled pairs that have the same parts in common.
struct Pattern {
  uint64_t parts = 0;
  double pairs = 0;
  double matches = 0;  ///< Those that no chosen rule finds yet.
};

}  // namespace

/// A sum for every rule of two parts, or of one part taken twice.
class KeyChooser::RuleTable {
 public:
  double at(size_t first, size_t second) const { return sums_[first][second]; }

  /// Adds to each rule that can be made from `parts`.
  void add(Mask parts, double amount) {
    for (Mask first = parts; first != 0; first &= first - 1) {
      for (Mask second = first; second != 0; second &= second - 1) {
        sums_[std::countr_zero(first)][std::countr_zero(second)] += amount;
      }
    }
  }

 private:
  std::array<std::array<double, kMostParts>, kMostParts> sums_ = {};
};

KeyChooser::KeyChooser(const Encoded& records, std::span<const Field> fields,
                       std::span<const uint32_t> sample, const Workers& workers)
    : records_(records), sample_(sample), workers_(workers), place_in_sample_(records.size()) {
  for (uint32_t place = 0; place < sample.size(); ++place) place_in_sample_[sample[place]] = place;
  auto parts = possible_parts(records, fields, sample);
  parts.resize(std::min(parts.size(), kMostParts));
  auto hashes = hash_parts(records, sample, parts, workers);
  parts_.resize(parts.size());
  workers.each("choosing keys", parts.size(), [&](size_t i) {
    parts_[i] = {parts[i], share_of_collisions(hashes[i]), std::move(hashes[i])};
  });
}

std::vector<KeyChooser::Mask> KeyChooser::shared_parts(std::span<const JudgedPair> pairs) const {
  std::vector<Mask> shared(pairs.size());
  workers_.in_chunks("choosing keys", pairs.size(), [&](size_t, size_t begin, size_t end) {
    for (size_t pair = begin; pair < end; ++pair) {
      const size_t a = place_in_sample_[pairs[pair].first];
      const size_t b = place_in_sample_[pairs[pair].second];
      Mask mask = 0;
      for (size_t i = 0; i < parts_.size(); ++i) {
        const auto& hashes = parts_[i].hashes;
        mask |= (Mask{hashes[a] != 0} & Mask{hashes[a] == hashes[b]}) << i;
      }
      shared[pair] = mask;
    }
  });
  return shared;
}

double KeyChooser::collides(Mask parts) const {
  double share = 1;
  for (; parts != 0; parts &= parts - 1) share *= parts_[std::countr_zero(parts)].collides;
  return share;
}

KeyRule KeyChooser::rule_of(Mask parts) const {
  KeyRule rule;
  for (; parts != 0; parts &= parts - 1) rule.push_back(parts_[std::countr_zero(parts)].part);
  return rule;
}

std::vector<KeyRule> KeyChooser::broad_rules() const {
  const auto partners = [&](Mask parts) {
    return collides(parts) * static_cast<double>(sample_.size());
  };
  const auto is_whole = [&](size_t i) { return parts_[i].part.kind == KeyPart::kWhole; };
  std::vector<std::tuple<int, double, Mask>> ranked;
  for (size_t i = 0; i < parts_.size(); ++i) {
    if (partners(bit(i)) < (is_whole(i) ? 500 : 50)) {
      ranked.emplace_back(is_whole(i) ? 0 : 2, partners(bit(i)), bit(i));
    }
    for (size_t j = 0; j < i; ++j) {
      const Mask both = bit(i) | bit(j);
      // A part that is rare on its own needs no second.
      if (std::min(partners(bit(i)), partners(bit(j))) < 10 || partners(both) > 20) continue;
      if (parts_[i].part.field == parts_[j].part.field) continue;
      ranked.emplace_back(is_whole(i) && is_whole(j) ? 1 : 3, partners(both), both);
    }
  }
  std::ranges::sort(ranked);
  std::vector<KeyRule> rules;
  for (const auto& [rank, size, parts] : ranked) {
    if (rules.size() < kMostBroadRules) rules.push_back(rule_of(parts));
  }
  return rules;
}

KeyChooser::Mask KeyChooser::best_yielding(const RuleTable& seen, const RuleTable& gain) const {
  const auto records = static_cast<double>(records_.size());
  double best_yield = kLeastYield / std::max(records, 1e6);
  Mask best = 0;
  for (size_t i = 0; i < parts_.size(); ++i) {
    for (size_t j = i; j < parts_.size(); ++j) {
      const KeyPart &first = parts_[i].part, &second = parts_[j].part;
      if (i != j && first.field == second.field && second.kind != KeyPart::kWord) continue;
      // The parts may go together more often than chance has it, which the sample then shows.
      // What it shows is halved, as other rules will bring many of those pairs too.
      const double sampled = seen.at(i, j) / pairs_among(sample_.size());
      const double share = std::max(collides(bit(i) | bit(j)), sampled) - sampled / 2;
      const double cost = records * kCostOfKey + share * pairs_among(records_.size());
      if (gain.at(i, j) / cost <= best_yield) continue;
      best_yield = gain.at(i, j) / cost;
      best = bit(i) | bit(j);
    }
  }
  return best;
}

std::vector<KeyRule> KeyChooser::best_rules(std::span<const JudgedPair> pairs) const {
  const auto shared = shared_parts(pairs);
  HashCounts place;
  std::vector<Pattern> patterns(1);
  double matches = 0;
  for (size_t i = 0; i < pairs.size(); ++i) {
    uint32_t& index = place[mix(shared[i]) | 1];
    if (index == 0) {
      index = patterns.size();
      patterns.push_back({shared[i]});
    }
    patterns[index].pairs += 1;
    patterns[index].matches += pairs[i].match;
    matches += pairs[i].match;
  }
  if (matches < kMatchesToChooseBy) return broad_rules();

  RuleTable seen, gain;
  for (const Pattern& pattern : patterns) {
    seen.add(pattern.parts, pattern.pairs);
    gain.add(pattern.parts, pattern.matches / matches);
  }
  std::vector<KeyRule> rules;
  for (Mask best = 0; rules.size() < kMostRules && (best = best_yielding(seen, gain)) != 0;) {
    rules.push_back(rule_of(best));
    for (Pattern& pattern : patterns) {
      if ((pattern.parts & best) != best || pattern.matches == 0) continue;
      gain.add(pattern.parts, -std::exchange(pattern.matches, 0) / matches);
    }
  }
  return rules;
}

}  // namespace reconciler::match
