#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace reconciler::table {

/// Walks over the occurrences of either of two bytes. It compares 64 bytes at a time and keeps the
/// result as a bit mask, so that the next few matches, a cell apart, cost one step each.
class ByteFinder {
 public:
  ByteFinder(char first, char second, const char* start, const char* end)
      : first_(first),
        second_(second),
        window_(start),
        end_(end),
        matches_(compare(start, end, first, second)) {}

  /// Passes over the matches before `position`, which is not before the last one.
  void skip_to(const char* position) {
    if (static_cast<size_t>(position - window_) < kWindow) {
      matches_ &= ~uint64_t{0} << (position - window_);
    } else {
      window_ = position;
      matches_ = compare(position, end_, first_, second_);
    }
  }

  /// The next match, or the end.
  const char* next() {
    while (matches_ == 0) {
      if (static_cast<size_t>(end_ - window_) <= kWindow) return end_;
      window_ += kWindow;
      matches_ = compare(window_, end_, first_, second_);
    }
    const char* match = window_ + std::countr_zero(matches_);
    matches_ &= matches_ - 1;
    return match;
  }

 private:
  static constexpr size_t kWindow = 64;

  static uint64_t compare(const char* from, const char* end, char first, char second) {
    const size_t size = std::min<size_t>(kWindow, end - from);
#ifdef __SSE2__
    const auto compare_16 = [=](int offset) {
      const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + offset));
      const __m128i equal = _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(first)),
                                         _mm_cmpeq_epi8(bytes, _mm_set1_epi8(second)));
      return static_cast<uint64_t>(_mm_movemask_epi8(equal)) << offset;
    };
    if (size == kWindow) return compare_16(0) | compare_16(16) | compare_16(32) | compare_16(48);
#endif
    uint64_t matches = 0;
    for (size_t i = 0; i < size; ++i) {
      if (from[i] == first || from[i] == second) matches |= uint64_t{1} << i;
    }
    return matches;
  }

  char first_;
  char second_;
  const char* window_;
  const char* end_;
  uint64_t matches_;
};

}  // namespace reconciler::table
