#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <set>
#include <shared_mutex>
#include <span>
#include <string_view>
#include <vector>

namespace reconciler::service::search {

/// Words, to be found by their beginning. Most are rare, and the list has their records itself.
/// None is ever removed. Safe to share between threads.
class WordList {
 public:
  /// Of a longer word or beginning only so many bytes count.
  static constexpr size_t kKeptBytes = 16;
  static constexpr size_t kRareUpTo = 8;
  /// For a common word shorter than `kKeptBytes`, in place of its records.
  static constexpr uint32_t kCommon = UINT32_MAX;

  struct Entry {
    Entry(std::string_view word, uint32_t its_record);
    std::string_view word() const;
    bool operator<(const Entry& other) const;

    std::array<char, kKeptBytes> bytes{};
    uint32_t record;
  };

  /// Quick, but `sort` must follow before any other call.
  void append(std::span<const Entry> entries);
  void sort();

  void insert(std::span<const Entry> entries);
  /// The records with a rare word that starts so. The common words go to `visit`.
  std::vector<uint32_t> find(std::string_view start,
                             const std::function<void(std::string_view)>& visit) const;

 private:
  mutable std::shared_mutex mutex_;
  std::vector<Entry> entries_;
  size_t sorted_ = 0;  ///< So many of them are in order.
  std::set<Entry> inserted_;
};

}  // namespace reconciler::service::search
