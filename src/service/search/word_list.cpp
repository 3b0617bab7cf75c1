#include "word_list.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>

namespace reconciler::service::search {

WordList::Entry::Entry(std::string_view word, uint32_t its_record) : record(its_record) {
  word.copy(bytes.data(), bytes.size());
}

std::string_view WordList::Entry::word() const {
  return {bytes.data(), ::strnlen(bytes.data(), bytes.size())};
}

bool WordList::Entry::operator<(const Entry& other) const {
  const int order = std::memcmp(bytes.data(), other.bytes.data(), kKeptBytes);
  return order != 0 ? order < 0 : record < other.record;
}

void WordList::append(std::span<const Entry> entries) {
  entries_.insert(entries_.end(), entries.begin(), entries.end());
  if (entries_.size() > 2 * sorted_) sort();  // Most of them are repeats.
}

void WordList::sort() {
  const auto middle = entries_.begin() + static_cast<ptrdiff_t>(sorted_);
  std::sort(middle, entries_.end());
  std::inplace_merge(entries_.begin(), middle, entries_.end());
  sorted_ = 0;
  for (size_t first = 0, end = 0; first < entries_.size(); first = end) {
    while (end < entries_.size() && entries_[end].bytes == entries_[first].bytes) ++end;
    const bool is_common = entries_[first].bytes.back() == 0 &&
                           (end - first > kRareUpTo || entries_[end - 1].record == kCommon);
    if (is_common) entries_[first = end - 1].record = kCommon;
    while (first < end) entries_[sorted_++] = entries_[first++];
  }
  entries_.erase(entries_.begin() + static_cast<ptrdiff_t>(sorted_), entries_.end());
}

void WordList::insert(std::span<const Entry> entries) {
  const std::unique_lock lock(mutex_);
  for (const Entry& entry : entries) {
    const Entry common(entry.word(), kCommon);
    if (!std::binary_search(entries_.begin(), entries_.end(), common)) inserted_.insert(entry);
  }
}

std::vector<uint32_t> WordList::find(std::string_view start,
                                     const std::function<void(std::string_view)>& visit) const {
  std::vector<uint32_t> records;
  const std::shared_lock lock(mutex_);
  const Entry first(start, 0);
  start = first.word();
  const auto walk = [&](auto entry, auto end) {
    for (; entry != end && entry->word().starts_with(start); ++entry) {
      entry->record == kCommon ? visit(entry->word()) : records.push_back(entry->record);
    }
  };
  walk(std::lower_bound(entries_.begin(), entries_.end(), first), entries_.end());
  walk(inserted_.lower_bound(first), inserted_.end());
  return records;
}

}  // namespace reconciler::service::search
