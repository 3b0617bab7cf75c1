#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace reconciler::table {

/// Finds either of two bytes. It compares 64 bytes at a time and keeps the result as a bit mask,
/// so that the next few finds, a cell apart, are a shift each.
class ByteFinder {
 public:
  ByteFinder(char first, char second, const char* end)
      : first_(first), second_(second), window_(end), end_(end) {}

  /// The first match at or after `from`, or the end.
  const char* find(const char* from) {
    const auto offset = static_cast<size_t>(from - window_);
    if (offset < kWindow) {
      if (const uint64_t ahead = matches_ >> offset) return from + std::countr_zero(ahead);
    }
    for (; from < end_; from += std::min<size_t>(kWindow, end_ - from)) {
      window_ = from;
      matches_ = compare(from);
      if (matches_ != 0) return from + std::countr_zero(matches_);
    }
    return end_;
  }

 private:
  static constexpr size_t kWindow = 64;

  uint64_t compare(const char* from) const {
    const size_t size = std::min<size_t>(kWindow, end_ - from);
#ifdef __SSE2__
    if (size == kWindow) {
      return compare_16(from) | compare_16(from + 16) << 16 | compare_16(from + 32) << 32 |
             compare_16(from + 48) << 48;
    }
#endif
    uint64_t matches = 0;
    for (size_t i = 0; i < size; ++i) {
      if (from[i] == first_ || from[i] == second_) matches |= uint64_t{1} << i;
    }
    return matches;
  }

#ifdef __SSE2__
  uint64_t compare_16(const char* from) const {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
    return _mm_movemask_epi8(_mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(first_)),
                                          _mm_cmpeq_epi8(bytes, _mm_set1_epi8(second_))));
  }
#endif

  char first_;
  char second_;
  const char* window_;
  const char* end_;
  uint64_t matches_ = 0;
};

}  // namespace reconciler::table
