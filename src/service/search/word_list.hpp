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

/// Words, to be found by their beginning. Most are in one record, which the list then has itself.
/// None is ever removed. Safe to share between threads.
class WordList {
 public:
  /// Of a longer word or beginning only so many bytes count.
  static constexpr size_t kKeptBytes = 16;
  /// For a word shorter than that, in place of its records.
  static constexpr uint32_t kSeveral = UINT32_MAX;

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
  /// Adds the records with a word that starts so, but gives words that several have to `visit`.
  void find(std::string_view start, std::vector<int64_t>& records,
            const std::function<void(std::string_view)>& visit) const;

 private:
  mutable std::shared_mutex mutex_;
  std::vector<Entry> entries_;
  size_t sorted_ = 0;  ///< So many of them are in order.
  std::set<Entry> inserted_;
};

}  // namespace reconciler::service::search
