#include "portions.hpp"

#include <numeric>

#include "reconciler/base/parallel.hpp"
#include "reconciler/telemetry/call.hpp"

namespace reconciler::store {

void in_portions(RequestPace& pace, const std::vector<size_t>& weights, Sharing sharing,
                 const std::function<void(const Portion&)>& request) {
  const size_t total = std::reduce(weights.begin(), weights.end());
  std::mutex mutex;
  size_t next = 0;
  const auto take = [&] {
    const std::lock_guard lock(mutex);
    Portion portion{next, next};
    if (next == weights.size()) return portion;
    // Equal portions, as many for each connection, so that none idles at the end.
    const size_t most = pace.next_size();
    const size_t rounds = (total - 1) / (most * sharing.connections) + 1;
    const size_t equal = (total - 1) / (rounds * sharing.connections) + 1;
    const size_t wanted = std::max(equal, sharing.fewest);
    do {
      portion.size += weights[portion.end++];
    } while (portion.end < weights.size() && portion.size < wanted &&
             portion.size + weights[portion.end] <= most);
    next = portion.end;
    return portion;
  };
  const auto work_off = [&](size_t /*connection*/) {
    try {
      for (Portion portion = take(); portion.size > 0; portion = take()) request(portion);
    } catch (...) {
      const std::lock_guard lock(mutex);
      next = weights.size();
      throw;
    }
  };
  const size_t connections = total > sharing.fewest ? sharing.connections : 1;
  parallel_for(connections, telemetry::for_this_call(work_off), connections);
}

}  // namespace reconciler::store
