#pragma once

#include <cstdint>
#include <shared_mutex>
#include <span>
#include <vector>

namespace reconciler::service::search {

/// Which records have a key, in memory. Entries are never removed and keys are 32-bit hashes, so
/// what it finds are only candidates. Safe to share between threads.
class HashIndex {
 public:
  struct Entry {
    uint32_t key;
    uint32_t record;
  };

  /// Quick, but `sort` must follow before any other call.
  void append(std::span<const Entry> entries);
  void sort();

  void insert(std::span<const Entry> entries);
  size_t count(uint32_t key) const;
  void each(uint32_t key, const auto& visit) const {
    const std::shared_lock lock(mutex_);
    for (const uint64_t entry : range_of(key)) visit(static_cast<uint32_t>(entry));
  }
  /// Adds the `most` highest records with this key to `records`, ascending.
  void find(uint32_t key, std::vector<int64_t>& records, size_t most = SIZE_MAX) const;
  /// Adds the records of all these keys. Many at once cost little more than one.
  void find_each(std::span<const uint32_t> keys, std::vector<int64_t>& records) const;
  /// Adds the `most` lowest records that have all of these keys, if there are any keys.
  void find_common(std::span<const uint32_t> keys, std::vector<int64_t>& records,
                   size_t most) const;

 private:
  /// Enough to keep an insertion into a sorted shard quick at tens of millions of entries.
  static constexpr uint32_t kShards = 4096;

  std::span<const uint64_t> range_of(uint32_t key) const;

  mutable std::shared_mutex mutex_;
  std::vector<std::vector<uint64_t>> shards_{kShards};
};

}  // namespace reconciler::service::search
