#include "blocking/candidates.hpp"

#include <algorithm>
#include <limits>

#include "reconciler/match/comparer.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

constexpr size_t kRecordsInBatch = 2048;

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

size_t largest_affordable(std::span<const std::span<Packed>> blocks, size_t budget) {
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

/// Finds the pairs of one rule after another, in the same memory, as fresh memory is slow to get.
class PairFinder {
 public:
  Buckets<Packed> find(std::span<const uint32_t> members,
                       std::span<const std::span<const uint32_t>> parts, BlockLimit limit,
                       size_t batches) {
    make_keys(members, parts);
    radix_sort(keyed_, kByFirst, spare_);
    blocks_.clear();
    blocks_.reserve(members.size() / 2);
    each_run(keyed_, [&](std::span<Packed> block) { blocks_.push_back(block); });
    const auto pairs =
        pair_blocks(std::clamp(limit.spared, largest_affordable(blocks_, limit.pairs), kMaxBlock));
    return {batches, [&](auto put) {
              for (const Packed pair : pairs) put(first_of(pair) / kRecordsInBatch, pair);
            }};
  }

 private:
  void make_keys(std::span<const uint32_t> members,
                 std::span<const std::span<const uint32_t>> parts) {
    keyed_.resize(members.size());
    spare_.reserve(members.size());
    size_t count = 0;
    for (size_t i = 0; i < members.size(); ++i) {
      uint32_t key = 0, least = 1;
      for (const auto hashes : parts) {
        key += hashes[i];
        least = std::min(least, hashes[i]);
      }
      keyed_[count] = packed(key, members[i]);
      count += least;  // It is 0 if a part is blank.
    }
    keyed_.resize(count);
  }

  std::span<const Packed> pair_blocks(size_t largest) {
    spare_.clear();
    for (const auto block : blocks_) {
      const size_t reach = block.size() > largest ? 1 : block.size();
      for (size_t j = 1; j < block.size(); ++j) {
        for (size_t i = j - std::min(j, reach); i < j; ++i)
          spare_.push_back(packed(second_of(block[i]), second_of(block[j])));
      }
    }
    return spare_;
  }

  std::vector<Packed> keyed_;  ///< Each member that has all the parts, after its key.
  std::vector<Packed> spare_;
  std::vector<std::span<Packed>> blocks_;
};

}  // namespace

uint64_t key_of(const Encoded& records, uint32_t record, const KeyRule& rule) {
  uint64_t sum = 0;
  for (const KeyPart& part : rule) {
    const uint64_t hash = part_hash(records.value(record, part.field), part);
    if (hash == 0) return 0;
    sum += hash;
  }
  return mix(sum) | 1;
}

std::vector<std::vector<uint32_t>> hash_parts(const Encoded& records,
                                              std::span<const uint32_t> members,
                                              std::span<const KeyPart> parts,
                                              const Workers& workers) {
  std::vector<std::vector<uint32_t>> hashes(parts.size());
  workers.each("making keys", parts.size(), [&](size_t index) {
    const KeyPart part = parts[index];
    const auto values = records.values(part.field);
    const auto short_hash = [&](const Value& value) { return first_of(part_hash(value, part)); };
    // Unless the members are a small sample, it is quicker to hash all values in their own order.
    std::vector<uint32_t> of_value(members.size() * 4 < values.size() ? 0 : values.size());
    for (size_t i = 0; i < of_value.size(); ++i) of_value[i] = short_hash(values[i]);
    hashes[index].resize(members.size());
    std::ranges::transform(members, hashes[index].begin(), [&](uint32_t record) {
      const uint32_t cell = records.cells(record)[part.field];
      return of_value.empty() ? short_hash(values[cell]) : of_value[cell];
    });
  });
  return hashes;
}

Candidates::Candidates(const Encoded& records, std::span<const uint32_t> members,
                       std::span<const KeyRule> rules, BlockLimit limit, const Workers& workers)
    : batch_count_(records.size() / kRecordsInBatch + 1), by_rule_(rules.size()) {
  std::vector<KeyPart> parts;
  for (const KeyRule& rule : rules) {
    for (const KeyPart& part : rule) {
      if (std::ranges::count(parts, part) == 0) parts.push_back(part);
    }
  }
  const auto hashes = hash_parts(records, members, parts, workers);
  workers.each_with<PairFinder>("finding candidates", rules.size(), [&](size_t rule, auto& finder) {
    std::vector<std::span<const uint32_t>> used;
    for (const KeyPart& part : rules[rule])
      used.emplace_back(hashes[std::ranges::find(parts, part) - parts.begin()]);
    by_rule_[rule] = finder.find(members, used, limit, batch_count_);
  });
}

std::vector<RowPair> Candidates::batch(size_t index) const {
  std::vector<Packed> all;
  for (const auto& pairs : by_rule_)
    all.insert(all.end(), pairs[index].begin(), pairs[index].end());
  radix_sort(all, kByBoth);
  std::vector<RowPair> distinct(all.size());
  size_t count = 0;
  for (size_t i = 0; i < all.size(); ++i) {
    distinct[count] = {first_of(all[i]), second_of(all[i])};
    count += i == 0 || all[i] != all[i - 1];
  }
  distinct.resize(count);
  return distinct;
}

}  // namespace reconciler::match
