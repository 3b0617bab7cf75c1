#include "blocking/candidates.hpp"

#include <algorithm>

#include "blocking/keys.hpp"
#include "reconciler/match/comparer.hpp"

namespace reconciler::match {
namespace {

constexpr size_t kRecordsInBatch = 2048;

/// So many pairs are compared sooner than any are left out.
constexpr double kFewPairs = 100'000;
/// Words find the names that nothing else does, and may bring this many times the pairs of a rule.
constexpr size_t kShareOfWords = 4;

template <class Pairs>
Buckets<Packed> in_batches(const Pairs& pairs, size_t batches) {
  return {batches, [&](auto put) {
            for (const Packed pair : pairs) put(first_of(pair) / kRecordsInBatch, pair);
          }};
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
  void take_parts(size_t count, std::span<const std::span<const uint32_t>> parts) {
    keyed_.resize(count);
    spare_.reserve(count);
    size_t filled = 0;
    for (uint32_t record = 0; record < count; ++record) {
      uint32_t key = 0, least = 1;
      for (const auto hashes : parts) {
        key += hashes[record];
        least = std::min(least, hashes[record]);
      }
      keyed_[filled] = packed(key, record);
      filled += least;  // It is 0 if a part is blank.
    }
    keyed_.resize(filled);
  }

  void take_each(const Encoded& records, std::span<const Field> fields, size_t count,
                 const KeyRule& rule) {
    keyed_.clear();
    std::vector<uint64_t> keys;
    for (uint32_t record = 0; record < count; ++record) {
      keys.clear();
      add_keys(records, fields, record, rule, keys);
      for (const uint64_t key : keys) keyed_.push_back(packed(first_of(key), record));
    }
    keyed_.erase(std::unique(keyed_.begin(), keyed_.end()), keyed_.end());
  }

  /// The pairs of the keys that it took last.
  std::span<const Packed> pairs(BlockLimit limit) {
    radix_sort(keyed_, kByFirst, spare_);
    blocks_.clear();
    blocks_.reserve(keyed_.size() / 2);
    each_run(keyed_, [&](std::span<Packed> block) { blocks_.push_back(block); });
    return pair_blocks(
        std::clamp(limit.spared, largest_affordable(blocks_, limit.pairs), kMaxBlock));
  }

 private:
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

Candidates::Candidates(const Encoded& records, std::span<const Field> fields, size_t count,
                       std::span<const KeyRule> rules, BlockLimit limit, const Workers& workers)
    : batch_count_(count / kRecordsInBatch + 1) {
  if (pairs_among(count) <= kFewPairs) {
    std::vector<Packed> all;
    for (uint32_t second = 0; second < count; ++second) {
      for (uint32_t first = 0; first < second; ++first) all.push_back(packed(first, second));
    }
    by_rule_.push_back(in_batches(all, batch_count_));
    return;
  }
  std::vector<KeyPart> parts;
  for (const KeyRule& rule : rules) {
    for (const KeyPart& part : rule) {
      if (!gives_several_keys(rule) && std::ranges::count(parts, part) == 0) parts.push_back(part);
    }
  }
  const auto hashes = hash_parts(records, fields, count, parts, workers);
  by_rule_.resize(rules.size());
  workers.each_with<PairFinder>("finding candidates", rules.size(), [&](size_t rule, auto& finder) {
    BlockLimit own = limit;
    if (gives_several_keys(rules[rule])) {
      finder.take_each(records, fields, count, rules[rule]);
      own.pairs *= kShareOfWords;
    } else {
      std::vector<std::span<const uint32_t>> used;
      for (const KeyPart& part : rules[rule])
        used.emplace_back(hashes[std::ranges::find(parts, part) - parts.begin()]);
      finder.take_parts(count, used);
    }
    by_rule_[rule] = in_batches(finder.pairs(own), batch_count_);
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
