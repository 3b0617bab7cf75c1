#include "pace.hpp"

#include <algorithm>
#include <cmath>

namespace reconciler::store {
namespace {

/// Half of the longest that others should wait behind one of our requests.
constexpr RequestPace::Seconds kLongestRequest{1};
/// Where the smallest request is slow too, the time goes to the round trip, and size is no cure.
constexpr double kRoundTrips = 4;
/// Twice the size takes between two and four times as long.
constexpr double kCostOfDoubling = 3;
/// Shorter timings say more about the kind of request than about its size, and hold nobody up.
constexpr RequestPace::Seconds kBrief{0.05};
constexpr size_t kRequestsPerTrial = 8;
constexpr double kWeightOfNews = 0.3;
/// Timings are noisy, and where two sizes are as quick, fewer requests are kinder to the store.
constexpr double kLeaningToLarger = 0.05;
/// A time-out hides how long the request would have taken, so the step down is a long one.
constexpr size_t kShrinkAfterSilence = 8;

}  // namespace

RequestPace::RequestPace(size_t first, size_t most) {
  for (size_t size = most; size > 0; size /= 2) rungs_.insert(rungs_.begin(), {size});
  current_ = rung_for(first);
}

size_t RequestPace::next_size() {
  const std::lock_guard lock(mutex_);
  const size_t phase = ++requests_ % (2 * kRequestsPerTrial);
  if (phase == 0 && can_afford_more()) return rungs_[current_ + 1].size;
  if (phase == kRequestsPerTrial && current_ > 0 && time_at(current_) > kBrief)
    return rungs_[current_ - 1].size;
  return rungs_[current_].size;
}

void RequestPace::note_answer(size_t size, Seconds taken) {
  const std::lock_guard lock(mutex_);
  quickest_ = std::min(quickest_, taken);
  const double seen = std::log(taken.count() / size);
  std::optional<double>& cost = rungs_[rung_for(size)].cost;
  cost = std::lerp(cost.value_or(seen), seen, kWeightOfNews);
  if (taken > longest()) return step_down_to(size * (longest() / taken));

  const std::optional<double>& now = rungs_[current_].cost;
  if (!now) return;
  const bool is_brief = time_at(current_) < kBrief;
  if (can_afford_more() &&
      (is_brief || rungs_[current_ + 1].cost.value_or(*now) < *now + kLeaningToLarger)) {
    ++current_;
  } else if (current_ > 0 && !is_brief &&
             rungs_[current_ - 1].cost.value_or(*now) + 2 * kLeaningToLarger < *now) {
    --current_;
  }
}

void RequestPace::note_silence(size_t size) {
  const std::lock_guard lock(mutex_);
  step_down_to(size / kShrinkAfterSilence);
}

void RequestPace::limit_to(size_t most) {
  const std::lock_guard lock(mutex_);
  while (rungs_.size() > 1 && rungs_.back().size > most) rungs_.pop_back();
  current_ = std::min(current_, rungs_.size() - 1);
}

size_t RequestPace::limit() const {
  const std::lock_guard lock(mutex_);
  return rungs_.back().size;
}

size_t RequestPace::rung_for(size_t size) const {
  size_t rung = 0;
  while (rung + 1 < rungs_.size() && rungs_[rung].size < size) ++rung;
  return rung;
}

/// Infinite if it is not known.
RequestPace::Seconds RequestPace::time_at(size_t rung) const {
  return Seconds(std::exp(rungs_[rung].cost.value_or(INFINITY)) * rungs_[rung].size);
}

bool RequestPace::can_afford_more() const {
  return current_ + 1 < rungs_.size() && time_at(current_) * kCostOfDoubling < longest();
}

RequestPace::Seconds RequestPace::longest() const {
  return std::max(kLongestRequest, quickest_ * kRoundTrips);
}

/// What was learnt of the rungs is from better times, so each has to be climbed anew.
void RequestPace::step_down_to(size_t size) {
  while (current_ > 0 && rungs_[current_].size > size) --current_;
  for (Rung& rung : rungs_) rung.cost.reset();
}

}  // namespace reconciler::store
