#pragma once

#include <functional>
#include <set>
#include <shared_mutex>
#include <string>
#include <vector>

namespace reconciler::service::search {

/// Words, to be found by their beginning. None is ever removed. Safe to share between threads.
class WordList {
 public:
  /// Quick, but `sort` must follow before any other call.
  void append(const std::vector<std::string>& words);
  void sort();

  void insert(const std::vector<std::string>& words);
  void each_starting_with(std::string_view start,
                          const std::function<void(std::string_view)>& visit) const;

 private:
  mutable std::shared_mutex mutex_;
  std::vector<std::string> words_;
  size_t sorted_ = 0;  ///< So many of them are in order, and differ.
  std::set<std::string, std::less<>> inserted_;
};

}  // namespace reconciler::service::search
