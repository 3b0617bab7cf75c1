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
  for (const Entry& entry : entries_) {
    if (sorted_ > 0 && entry.bytes.back() == 0 && entries_[sorted_ - 1].bytes == entry.bytes) {
      entries_[sorted_ - 1].record = kSeveral;
    } else {
      entries_[sorted_++] = entry;
    }
  }
  entries_.erase(entries_.begin() + static_cast<ptrdiff_t>(sorted_), entries_.end());
}

void WordList::insert(std::span<const Entry> entries) {
  const std::unique_lock lock(mutex_);
  for (const Entry& entry : entries) {
    const Entry several(entry.word(), kSeveral);
    if (!std::binary_search(entries_.begin(), entries_.end(), several)) inserted_.insert(entry);
  }
}

void WordList::find(std::string_view start, std::vector<int64_t>& records,
                    const std::function<void(std::string_view)>& visit) const {
  const std::shared_lock lock(mutex_);
  const Entry first(start, 0);
  start = first.word();
  const auto walk = [&](auto entry, auto end) {
    for (; entry != end && entry->word().starts_with(start); ++entry) {
      entry->record == kSeveral ? visit(entry->word()) : records.push_back(entry->record);
    }
  };
  walk(std::lower_bound(entries_.begin(), entries_.end(), first), entries_.end());
  walk(inserted_.lower_bound(first), inserted_.end());
}

}  // namespace reconciler::service::search
