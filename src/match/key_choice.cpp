#include "key_choice.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "candidates.hpp"
#include "fields.hpp"

namespace reconciler::match {
namespace {

constexpr size_t kMostParts = 64;
constexpr size_t kMostBroadRules = 48;
constexpr size_t kMostRules = 24;
constexpr uint32_t kWordDraws = 3;
/// With fewer matches than this to go by, keys are not narrowed down.
constexpr double kMatchesToChooseBy = 100;

uint64_t bit(size_t index) { return uint64_t{1} << index; }

double pairs_among(size_t records) {
  return std::max(1.0, static_cast<double>(records) * (static_cast<double>(records) - 1) / 2);
}

/// Sampled pairs that have the same parts in common.
struct Pattern {
  uint64_t parts = 0;
  double pairs = 0;
  double unfound = 0;  ///< Its matches, discounted for each chosen rule that finds them.
};

}  // namespace

KeyChooser::KeyChooser(const Encoded& records, std::span<const Field> fields,
                       std::span<const uint32_t> sample)
    : records_(records), sample_(sample) {
  for (uint32_t field = 0; field < fields.size(); ++field) add_part({field});
  for (uint32_t field = 0; field < fields.size(); ++field) {
    size_t filled = 1, bytes = 0, wordy = 0;
    for (const uint32_t record : sample) {
      const Value& value = records.value(record, field);
      filled += value.hash != 0;
      bytes += value.size;
      wordy += value.has_words;
    }
    if (bytes < 2 * filled || fields[field].role == Role::Gender) continue;
    const auto half = std::clamp<uint32_t>((bytes / filled + 1) / 2, 3, 12);
    add_part({field, KeyPart::kHead, half});
    if (fields[field].role != Role::Email) add_part({field, KeyPart::kTail, half});
    if (wordy * 2 < filled || fields[field].role == Role::Address) continue;
    for (uint32_t draw = 0; draw < kWordDraws; ++draw) add_part({field, KeyPart::kWord, draw});
  }
}

void KeyChooser::add_part(KeyPart part) {
  if (parts_.size() == kMostParts) return;
  std::vector<uint32_t> hashes;
  HashCounts seen;
  size_t colliding = 0;
  for (const uint32_t record : sample_) {
    const uint64_t hash = part_hash(records_.value(record, part.field), part);
    hashes.push_back(hash);
    if (hash != 0) colliding += seen[hash]++;
  }
  parts_.push_back({part,
                    (static_cast<double>(colliding) + 1) / (pairs_among(sample_.size()) + 1000),
                    std::move(hashes)});
}

KeyChooser::Mask KeyChooser::shared_parts(const JudgedPair& pair) const {
  const size_t a = std::ranges::lower_bound(sample_, pair.first) - sample_.begin();
  const size_t b = std::ranges::lower_bound(sample_, pair.second) - sample_.begin();
  Mask shared = 0;
  for (size_t i = 0; i < parts_.size(); ++i) {
    const auto& hashes = parts_[i].hashes;
    if (hashes[a] != 0 && hashes[a] == hashes[b]) shared |= bit(i);
  }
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

std::vector<KeyRule> KeyChooser::best_rules(std::span<const JudgedPair> pairs) const {
  std::map<Mask, Pattern> by_parts;
  double matches = 0;
  for (const JudgedPair& pair : pairs) {
    const Mask parts = shared_parts(pair);
    Pattern& pattern = by_parts[parts];
    pattern = {parts, pattern.pairs + 1, pattern.unfound + pair.match};
    matches += pair.match;
  }
  if (matches < kMatchesToChooseBy) return broad_rules();

  // Sums over the patterns for every rule of one part or two, as [first part][second part].
  using Table = std::array<std::array<double, kMostParts>, kMostParts>;
  const auto add = [](Table& table, Mask parts, double amount) {
    for (Mask first = parts; first != 0; first &= first - 1) {
      for (Mask second = first; second != 0; second &= second - 1) {
        table[std::countr_zero(first)][std::countr_zero(second)] += amount;
      }
    }
  };
  Table seen = {}, gain = {};
  for (const auto& [parts, pattern] : by_parts) {
    add(seen, parts, pattern.pairs);
    add(gain, parts, pattern.unfound / matches);
  }

  const auto records = static_cast<double>(records_.size());
  // A rule must find this share of the matches for each comparison that it costs.
  const double least_yield = 0.002 / std::max(records, 1e6);
  std::vector<KeyRule> rules;
  while (rules.size() < kMostRules) {
    Mask best = 0;
    double best_yield = least_yield;
    for (size_t i = 0; i < parts_.size(); ++i) {
      for (size_t j = i; j < parts_.size(); ++j) {
        const Mask parts = bit(i) | bit(j);
        if (i != j && parts_[i].part.field == parts_[j].part.field &&
            parts_[j].part.kind != KeyPart::kWord)
          continue;
        const double share = std::max(collides(parts), seen[i][j] / pairs_among(sample_.size()));
        const double strangers =
            std::max(0.0, share - seen[i][j] / pairs_among(sample_.size()) * 0.5);
        const double yield = gain[i][j] / (records / 4 + strangers * pairs_among(records_.size()));
        if (yield > best_yield) std::tie(best_yield, best) = std::pair(yield, parts);
      }
    }
    if (best == 0) break;
    rules.push_back(rule_of(best));
    for (auto& [parts, pattern] : by_parts) {
      if ((parts & best) != best) continue;
      add(gain, parts, -pattern.unfound / matches);
      pattern.unfound = 0;
    }
  }
  return rules;
}

}  // namespace reconciler::match
