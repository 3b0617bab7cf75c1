#pragma once

#include <mutex>
#include <string>

namespace reconciler::http {

/// Memory that requests share, for their bodies and for what handlers build from them.
class MemoryBudget {
 public:
  /// One request's part, which it has until this ends.
  class Share {
   public:
    explicit Share(MemoryBudget& budget) : budget_(budget) {}
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share();

    /// Throws `TooLarge` if that is more than the whole budget.
    void check_possible(size_t bytes) const;
    /// Also throws `Unavailable`, if others have too much of it.
    void grow_to(size_t bytes);

   private:
    MemoryBudget& budget_;
    size_t bytes_ = 0;
  };

  /// `setting` is named in refusals.
  MemoryBudget(size_t bytes, std::string setting) : total_(bytes), setting_(std::move(setting)) {}

 private:
  size_t total_;
  std::string setting_;
  std::mutex mutex_;
  size_t used_ = 0;
};

}  // namespace reconciler::http
