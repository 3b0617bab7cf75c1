#pragma once

#include <cstdint>
#include <span>

namespace reconciler::match {

/// Over pairs of records: every pair within a cluster counts as found.
struct Accuracy {
  double precision;
  double recall;
  double f1;
};

/// Both give a cluster for each row.
Accuracy measure_accuracy(std::span<const uint32_t> truth, std::span<const uint32_t> found);

}  // namespace reconciler::match
