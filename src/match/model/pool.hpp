#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "model/scorer.hpp"
#include "roles/levels.hpp"

namespace reconciler::match {

/// A group's distinct values in each field, as far as its first few records have them.
class Scorer::Pool {
 public:
  struct Entry {
    const Value* value;
    uint32_t records;
  };

  Pool(const Encoded& records, Group group) {
    constexpr size_t kMostRecords = 48;
    scale_ = static_cast<double>(group.size()) /
             static_cast<double>(std::min(group.size(), kMostRecords));
    for (const uint32_t record : group.first(std::min(group.size(), kMostRecords))) {
      const auto cells = records.cells(record);
      for (size_t field = 0; field < cells.size(); ++field) {
        if (cells[field] != 0) add(field, records.values(field)[cells[field]]);
      }
    }
  }

  std::span<const Entry> operator[](size_t field) const {
    return {entries_[field].data(), sizes_[field]};
  }
  /// About how many of the whole group's records hold an entry's value.
  uint32_t holders(const Entry& entry) const {
    return static_cast<uint32_t>(entry.records * scale_);
  }

  bool has_strayed(const Value& value, size_t field) const {
    return std::ranges::any_of((*this)[field],
                               [&](const Entry& entry) { return is_strayed(value, *entry.value); });
  }

 private:
  static constexpr size_t kMostValues = 10;

  void add(size_t field, const Value& value) {
    for (size_t i = 0; i < sizes_[field]; ++i) {
      if (entries_[field][i].value->hash != value.hash) continue;
      ++entries_[field][i].records;
      return;
    }
    if (sizes_[field] < kMostValues) entries_[field][sizes_[field]++] = {&value, 1};
  }

  std::array<std::array<Entry, kMostValues>, kMaxFields> entries_;
  std::array<uint8_t, kMaxFields> sizes_ = {};
  double scale_;
};

}  // namespace reconciler::match
