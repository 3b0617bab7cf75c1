#include "blocking/key_choice.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "blocking/candidates.hpp"
#include "blocking/keys.hpp"
#include "model/constants.hpp"

namespace reconciler::match {
namespace {

constexpr size_t kMostParts = 64;
constexpr size_t kMostBroadRules = 48;
constexpr size_t kMostRules = 24;

/// The share of the matches that a rule must add for one comparison a record, or for a million.
constexpr double kLeastYield = 0.001;
/// Of making and sorting a record's key, in comparisons.
constexpr double kCostOfKey = 0.25;

uint64_t bit(size_t index) { return uint64_t{1} << index; }

/// Whole values first, then their halves, and the rarest word of those that have words.
std::vector<KeyPart> possible_parts(const Encoded& records, std::span<const Field> fields,
                                    size_t sampled) {
  constexpr size_t kLookedAt = 2000;
  std::vector<KeyPart> parts(fields.size());
  for (uint32_t field = 0; field < fields.size(); ++field) {
    parts[field].field = field;
    size_t filled = 0, bytes = 0, wordy = 0;
    for (uint32_t record = 0; record < sampled && filled < kLookedAt; ++record) {
      const Value& value = records.value(record, field);
      filled += value.hash != 0;
      bytes += value.latin().size();
      wordy += value.words().size() > 1;
    }
    if (bytes <= 3 * filled) continue;
    const auto half = std::clamp<uint32_t>((bytes / filled + 1) / 2, 3, 12);
    parts.push_back({field, KeyPart::kHead, half});
    if (fields[field].role != Role::Email) parts.push_back({field, KeyPart::kTail, half});

    if (wordy * 2 >= filled) parts.push_back({field, KeyPart::kRarestWord});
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

KeyChooser::KeyChooser(const Encoded& records, std::span<const Field> fields, size_t sampled,
                       const Workers& workers)
    : records_(records), sampled_(sampled), workers_(workers) {
  for (uint32_t field = 0; field < fields.size(); ++field) {
    const bool has_lists = traits_of(fields[field].role).nature != Nature::Circumstance &&
                           std::ranges::any_of(records.values(field),
                                               [](const Value& value) { return value.is_list; });
    if (fields[field].role == Role::Name || has_lists)
      fixed_rules_.push_back({{field, KeyPart::kEach}});
  }
  auto parts = possible_parts(records, fields, sampled);
  parts.resize(std::min(parts.size(), kMostParts));
  auto hashes = hash_parts(records, fields, sampled, parts, workers);
  parts_.resize(parts.size());
  workers.each("choosing keys", parts.size(), [&](size_t i) {
    parts_[i] = {parts[i], share_of_collisions(hashes[i]), std::move(hashes[i])};
  });
}

std::vector<KeyChooser::Mask> KeyChooser::shared_parts(std::span<const JudgedPair> pairs) const {
  std::vector<Mask> shared(pairs.size());
  workers_.in_chunks("choosing keys", pairs.size(), [&](size_t, size_t begin, size_t end) {
    for (size_t pair = begin; pair < end; ++pair) {
      const size_t a = pairs[pair].first;
      const size_t b = pairs[pair].second;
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

std::vector<KeyChooser::Mask> KeyChooser::broad_masks() const {
  const auto partners = [&](Mask parts) { return collides(parts) * static_cast<double>(sampled_); };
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
  std::vector<Mask> masks;
  for (const auto& [rank, size, parts] : ranked) {
    if (masks.size() < kMostBroadRules) masks.push_back(parts);
  }
  return masks;
}

std::vector<KeyRule> KeyChooser::broad_rules() const {
  std::vector<KeyRule> rules = fixed_rules_;
  for (const Mask parts : broad_masks()) rules.push_back(rule_of(parts));
  return rules;
}

KeyChooser::Mask KeyChooser::best_yielding(const RuleTable& seen, const RuleTable& gain) const {
  const auto records = static_cast<double>(records_.size());
  double best_yield = kLeastYield / std::max(records, 1e6);
  Mask best = 0;
  for (size_t i = 0; i < parts_.size(); ++i) {
    for (size_t j = i; j < parts_.size(); ++j) {
      const KeyPart &first = parts_[i].part, &second = parts_[j].part;
      if (i != j && first.field == second.field) continue;
      // The parts may go together more often than chance has it, which the sample then shows.
      // What it shows is halved, as other rules will bring many of those pairs too.
      const double sampled = seen.at(i, j) / pairs_among(sampled_);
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
  // A file with few matches to go by keeps the broad rules.
  const auto broad = broad_masks();
  for (const Mask parts : broad)
    patterns.push_back({parts, 0, kImaginedMatches / static_cast<double>(broad.size())});
  matches += kImaginedMatches;

  RuleTable seen, gain;
  for (const Pattern& pattern : patterns) {
    seen.add(pattern.parts, pattern.pairs);
    gain.add(pattern.parts, pattern.matches / matches);
  }
  std::vector<KeyRule> rules = fixed_rules_;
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
