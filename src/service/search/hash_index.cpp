#include "hash_index.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "reconciler/base/parallel.hpp"

namespace reconciler::service::search {
namespace {

uint64_t packed(HashIndex::Entry entry) { return uint64_t{entry.key} << 32 | entry.record; }

/// A shard grows by an eighth, as doubling would leave much of the index empty.
void make_room(std::vector<uint64_t>& shard) {
  if (shard.size() == shard.capacity()) shard.reserve(shard.size() + shard.size() / 8 + 8);
}

/// The place of the first entry that is at least `wanted`, sought in growing steps from a guess.
size_t first_from(const std::vector<uint64_t>& shard, size_t guess, uint64_t wanted) {
  size_t low = guess, high = guess;
  for (size_t step = 8; low > 0 && shard[low - 1] >= wanted; step *= 2) {
    high = low;
    low -= std::min(low, step);
  }
  for (size_t step = 8; high < shard.size() && shard[high] < wanted; step *= 2) {
    low = high;
    high = std::min(high + step, shard.size());
  }
  return std::lower_bound(shard.data() + low, shard.data() + high, wanted) - shard.data();
}

}  // namespace

void HashIndex::append(std::span<const Entry> entries) {
  const std::unique_lock lock(mutex_);
  for (const Entry entry : entries) {
    auto& shard = shards_[entry.key % kShards];
    make_room(shard);
    shard.push_back(packed(entry));
  }
}

void HashIndex::sort() {
  parallel_for(kShards, [&](size_t index) {
    auto& shard = shards_[index];
    std::ranges::sort(shard);
    shard.erase(std::unique(shard.begin(), shard.end()), shard.end());
  });
}

void HashIndex::insert(std::span<const Entry> entries) {
  const std::unique_lock lock(mutex_);
  for (const Entry entry : entries) {
    auto& shard = shards_[entry.key % kShards];
    make_room(shard);
    const auto place = std::ranges::lower_bound(shard, packed(entry));
    if (place == shard.end() || *place != packed(entry)) shard.insert(place, packed(entry));
  }
}

std::span<const uint64_t> HashIndex::range_of(uint32_t key) const {
  const auto& shard = shards_[key % kShards];
  // Keys are hashes, so a guess is near, and each step of a search from the ends would miss the
  // cache.
  const size_t first = first_from(shard, shard.size() * key >> 32, packed({key, 0}));
  return std::span(shard).subspan(first,
                                  first_from(shard, first, packed({key, UINT32_MAX})) - first);
}

size_t HashIndex::count(uint32_t key) const {
  const std::shared_lock lock(mutex_);
  return range_of(key).size();
}

void HashIndex::find(uint32_t key, std::vector<int64_t>& records, size_t most) const {
  const std::shared_lock lock(mutex_);
  const auto range = range_of(key);
  for (const uint64_t entry : range.last(std::min(most, range.size()))) {
    records.push_back(static_cast<uint32_t>(entry));
  }
}

void HashIndex::find_each(std::span<const uint32_t> keys, std::vector<int64_t>& records) const {
  const std::shared_lock lock(mutex_);
  std::vector<std::span<const uint64_t>> rests;
  for (const uint32_t key : keys) rests.emplace_back(shards_[key % kShards]);
  // The binary searches take each step together, so that they wait for memory together.
  for (bool is_done = false; !std::exchange(is_done, true);) {
    for (const auto& rest : rests) __builtin_prefetch(rest.data() + rest.size() / 2);
    for (size_t at = 0; at < keys.size(); ++at) {
      auto& rest = rests[at];
      if (rest.empty()) continue;
      const size_t half = rest.size() / 2;
      rest = rest[half] < packed({keys[at], 0}) ? rest.subspan(half + 1) : rest.first(half);
      is_done = false;
    }
  }
  for (size_t at = 0; at < keys.size(); ++at) {
    const auto& shard = shards_[keys[at] % kShards];
    const uint64_t* const end = shard.data() + shard.size();
    for (const uint64_t* entry = rests[at].data(); entry != end && *entry >> 32 == keys[at];
         ++entry)
      records.push_back(static_cast<uint32_t>(*entry));
  }
}

void HashIndex::find_common(std::span<const uint32_t> keys, std::vector<int64_t>& records,
                            size_t most) const {
  if (keys.empty()) return;
  const std::shared_lock lock(mutex_);
  std::vector<std::span<const uint64_t>> ranges;
  for (const uint32_t key : keys) ranges.push_back(range_of(key));
  std::ranges::sort(ranges, {}, [](const auto& range) { return range.size(); });
  const auto record_of = [](uint64_t entry) { return static_cast<uint32_t>(entry); };
  for (const uint64_t entry : ranges.front()) {
    const auto has_it = [&](std::span<const uint64_t>& rest) {
      rest = {std::ranges::lower_bound(rest, record_of(entry), {}, record_of), rest.end()};
      return !rest.empty() && record_of(rest.front()) == record_of(entry);
    };
    if (!std::all_of(ranges.begin() + 1, ranges.end(), has_it)) continue;
    if (most-- == 0) return;
    records.push_back(record_of(entry));
  }
}

}  // namespace reconciler::service::search
