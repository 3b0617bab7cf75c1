#pragma once

#include <cstddef>
#include <functional>

namespace reconciler {

/// The number of cores that this process may use.
size_t core_count();

/// Calls `work` for each index below `count`, handing them out in order to `threads` threads, the
/// caller's included. After a failure no more are started, and the lowest index's is rethrown.
void parallel_for(size_t count, const std::function<void(size_t)>& work,
                  size_t threads = core_count());

}  // namespace reconciler
