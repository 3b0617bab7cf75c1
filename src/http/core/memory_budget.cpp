#include "memory_budget.hpp"

#include <utility>

#include "reconciler/base/error.hpp"

namespace reconciler::http {

MemoryBudget::Share::~Share() {
  const std::lock_guard lock(budget_.mutex_);
  budget_.used_ -= bytes_;
}

void MemoryBudget::Share::check_possible(size_t bytes) const {
  if (bytes <= budget_.total_) return;
  throw Error(Fault::TooLarge,
              "The body would take more than the {} MiB of memory that {} allows; send it in parts",
              budget_.total_ >> 20, budget_.setting_);
}

void MemoryBudget::Share::grow_to(size_t bytes) {
  if (bytes <= bytes_) return;
  check_possible(bytes);
  const std::lock_guard lock(budget_.mutex_);
  // One that is refused gives its part back in the same step, so that of rivals one gets through.
  budget_.used_ -= std::exchange(bytes_, 0);
  if (budget_.used_ + bytes > budget_.total_) {
    throw Error(Fault::Unavailable, "Too many large requests are under way; try again shortly");
  }
  budget_.used_ += bytes_ = bytes;
}

}  // namespace reconciler::http
