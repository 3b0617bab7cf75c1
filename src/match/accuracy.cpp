#include "reconciler/match/accuracy.hpp"

#include "support/hashing.hpp"

namespace reconciler::match {

Accuracy measure_accuracy(std::span<const uint32_t> truth, std::span<const uint32_t> found) {
  const auto pairs_sharing = [&](auto label) {
    HashCounts seen;
    uint64_t pairs = 0;
    for (size_t row = 0; row < truth.size(); ++row) pairs += seen[mix(label(row))]++;
    return static_cast<double>(pairs);
  };
  const double actual = pairs_sharing([&](size_t row) { return truth[row]; });
  const double claimed = pairs_sharing([&](size_t row) { return found[row]; });
  const double right =
      pairs_sharing([&](size_t row) { return uint64_t{truth[row]} << 32 | found[row]; });
  const auto share = [](double part, double whole) { return whole == 0 ? 1 : part / whole; };
  return {share(right, claimed), share(right, actual), share(2 * right, claimed + actual)};
}

}  // namespace reconciler::match
