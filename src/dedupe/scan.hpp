#pragma once

#include <cstdint>
#include <vector>

#include "plan.hpp"

namespace reconciler::dedupe {

/// The hash of a row that is like no other.
constexpr uint64_t kSkipped = 0;

struct Scan {
  Rows rows;
  std::vector<std::vector<uint64_t>> hashes;  ///< For each comparison, one for each row.
};

/// Reads the table once, on all cores. The hashes are seeded anew each time, so that no input can
/// be made to collide.
Scan scan_rows(const table::Reader& reader, const Plan& plan);

}  // namespace reconciler::dedupe
