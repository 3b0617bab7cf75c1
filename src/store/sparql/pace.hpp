#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <vector>

namespace reconciler::store {

/// Learns which size of request gives the best throughput. Virtuoso is quickest with the largest,
/// while mu-authorization's time grows with the square of the size, and holds up its other users.
///
/// Sizes are rungs of a ladder, each half the one above. It starts low, moves to a neighbour that
/// costs less for each item, and tries both neighbours now and then. Safe to share between threads.
class RequestPace {
 public:
  using Seconds = std::chrono::duration<double>;

  RequestPace(size_t first, size_t most);

  /// The most items that the next request may have.
  size_t next_size();
  void note_answer(size_t size, Seconds taken);
  /// For a request that was slow and then got no answer.
  void note_silence(size_t size);
  /// For good, since the store has refused anything larger.
  void limit_to(size_t most);
  size_t limit() const;

 private:
  struct Rung {
    size_t size;
    /// The logarithm of the seconds for each item, on a moving average.
    std::optional<double> cost;
  };

  size_t rung_for(size_t size) const;
  Seconds time_at(size_t rung) const;
  bool can_afford_more() const;
  Seconds longest() const;
  void step_down_to(size_t size);

  mutable std::mutex mutex_;
  std::vector<Rung> rungs_;  ///< Ascending.
  size_t current_;
  size_t requests_ = 0;
  Seconds quickest_ = Seconds::max();
};

}  // namespace reconciler::store
