#include "word_list.hpp"

#include <algorithm>
#include <mutex>

namespace reconciler::service::search {

void WordList::append(const std::vector<std::string>& words) {
  words_.insert(words_.end(), words.begin(), words.end());
  if (words_.size() > 2 * sorted_) sort();  // Most of them are repeats.
}

void WordList::sort() {
  const auto middle = words_.begin() + static_cast<ptrdiff_t>(sorted_);
  std::sort(middle, words_.end());
  std::inplace_merge(words_.begin(), middle, words_.end());
  words_.erase(std::unique(words_.begin(), words_.end()), words_.end());
  sorted_ = words_.size();
}

void WordList::insert(const std::vector<std::string>& words) {
  const std::unique_lock lock(mutex_);
  for (const std::string& word : words) {
    if (!std::ranges::binary_search(words_, word)) inserted_.insert(word);
  }
}

void WordList::each_starting_with(std::string_view start,
                                  const std::function<void(std::string_view)>& visit) const {
  const std::shared_lock lock(mutex_);
  const auto walk = [&](auto word, auto end) {
    for (; word != end && word->starts_with(start); ++word) visit(*word);
  };
  walk(std::lower_bound(words_.begin(), words_.end(), start), words_.end());
  walk(inserted_.lower_bound(start), inserted_.end());
}

}  // namespace reconciler::service::search
