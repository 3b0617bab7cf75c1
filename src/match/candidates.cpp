#include "candidates.hpp"

#include <algorithm>
#include <limits>

#include "reconciler/match/comparer.hpp"
#include "words.hpp"

namespace reconciler::match {
namespace {

/// MinHash: texts with many words in common are likely to pick the same one. Long words are
/// favoured, as they say more.
uint64_t picked_word(std::string_view text, uint32_t draw) {
  const Words words(text);
  uint64_t picked = 0, least = std::numeric_limits<uint64_t>::max();
  for (size_t i = 0; i < words.size(); ++i) {
    const uint64_t hash = hash_of(words[i]);
    const size_t length = std::clamp<size_t>(words[i].size(), 1, 8);
    const uint64_t lot = mix(hash + draw) / (length * length);
    if (lot < least) std::tie(least, picked) = std::pair(lot, hash);
  }
  return picked;
}

uint64_t part_hash(const Value& value, const KeyPart& part) {
  if (value.hash == 0 || part.kind == KeyPart::kWhole) return value.hash;
  const std::string_view text = value.text();
  if (part.kind == KeyPart::kWord) return picked_word(text, part.size);
  const size_t size = std::min<size_t>(part.size, text.size());
  return hash_of(text.substr(part.kind == KeyPart::kHead ? 0 : text.size() - size, size));
}

uint64_t key_of(const Encoded& records, uint32_t record, const KeyRule& rule) {
  uint64_t sum = 0;
  for (const KeyPart& part : rule) {
    const uint64_t hash = part_hash(records.value(record, part.field), part);
    if (hash == 0) return 0;
    sum += hash;
  }
  return mix(sum) | 1;
}

/// Runs of at least two entries with one key.
std::vector<std::span<Keyed>> blocks_of(std::span<Keyed> entries) {
  std::vector<std::span<Keyed>> blocks;
  for (size_t begin = 0, end = 0; begin < entries.size(); begin = end) {
    while (end < entries.size() && entries[end].key == entries[begin].key) ++end;
    if (end - begin > 1) blocks.push_back(entries.subspan(begin, end - begin));
  }
  return blocks;
}

size_t largest_affordable(std::span<const std::span<Keyed>> blocks, size_t budget) {
  std::array<size_t, kMaxBlock + 1> pairs = {};
  for (const auto block : blocks) {
    if (block.size() <= kMaxBlock) pairs[block.size()] += block.size() * (block.size() - 1) / 2;
  }
  size_t size = 2;
  for (size_t spent = pairs[2]; size < kMaxBlock && spent + pairs[size + 1] <= budget;) {
    spent += pairs[++size];
  }
  return size;
}

std::vector<RowPair> pairs_under(const KeyRule& rule, const Encoded& records,
                                 std::span<const uint32_t> members, BlockLimit limit) {
  auto entries = keys_under(rule, records, members);
  sort_by_hash(entries, std::less());
  const auto blocks = blocks_of(entries);
  const size_t largest =
      std::clamp(limit.spared, largest_affordable(blocks, limit.pairs), kMaxBlock);
  std::vector<RowPair> pairs;
  for (const auto block : blocks) {
    const size_t reach = block.size() > largest ? 1 : block.size();
    for (size_t i = 0; i < block.size(); ++i) {
      for (size_t j = i + 1; j < block.size() && j <= i + reach; ++j)
        pairs.emplace_back(block[i].item, block[j].item);
    }
  }
  return pairs;
}

Buckets<uint32_t> partners_under(std::span<const KeyRule> rules, const Encoded& records,
                                 std::span<const uint32_t> members, BlockLimit limit,
                                 const Workers& workers) {
  std::vector<std::vector<RowPair>> pairs(rules.size());
  workers.each("finding candidates", rules.size(), [&](size_t rule) {
    pairs[rule] = pairs_under(rules[rule], records, members, limit);
  });
  return {records.size(), [&](auto put) {
            for (const auto& of_rule : pairs) {
              for (const auto& [first, second] : of_rule) put(first, second);
            }
          }};
}

}  // namespace

std::vector<Keyed> keys_under(const KeyRule& rule, const Encoded& records,
                              std::span<const uint32_t> members) {
  constexpr size_t kValuesAhead = 24, kTextsAhead = 12;
  std::vector<Keyed> entries;
  entries.reserve(members.size());
  for (size_t i = 0; i < members.size(); ++i) {
    for (const KeyPart& part : rule) {
      if (i + kValuesAhead >= members.size()) break;
      prefetch(&records.value(members[i + kValuesAhead], part.field));
      if (part.kind != KeyPart::kWhole)
        prefetch(records.value(members[i + kTextsAhead], part.field).data);
    }
    if (const uint64_t key = key_of(records, members[i], rule))
      entries.push_back({key, members[i]});
  }
  return entries;
}

Candidates::Candidates(const Encoded& records, std::span<const uint32_t> members,
                       std::span<const KeyRule> rules, BlockLimit limit, const Workers& workers)
    : partners_(partners_under(rules, records, members, limit, workers)),
      distinct_(records.size()) {
  workers.in_chunks("finding candidates", members.size(), [&](size_t, size_t begin, size_t end) {
    for (const uint32_t record : members.subspan(begin, end - begin)) {
      const auto partners = partners_[record];
      std::ranges::sort(partners);
      distinct_[record] = std::unique(partners.begin(), partners.end()) - partners.begin();
    }
  });
}

}  // namespace reconciler::match
