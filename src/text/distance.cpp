#include "reconciler/text/distance.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "reconciler/text/fold.hpp"

// The kernels hold 64 rows of the usual alignment matrix in one word. A longer string is taken in
// strips of 64, and each column remembers what it carries into the next strip.
namespace reconciler::text {
namespace {

constexpr size_t kStrip = 64;

/// For each character of `other`, the places in `strip` that hold it.
class AsciiPlaces {
 public:
  AsciiPlaces(std::string_view strip, std::string_view other) {
    for (const unsigned char c : strip) places_[c] = 0;
    for (const unsigned char c : other) places_[c] = 0;
    for (size_t i = 0; i < strip.size(); ++i) places_[strip[i] & 0x7F] |= uint64_t{1} << i;
  }
  uint64_t of(unsigned char c) const { return places_[c]; }

 private:
  std::array<uint64_t, 128> places_;  // Clearing all of it would cost more than a comparison.
};

struct UnicodePlaces {
  std::u32string_view strip;
  uint64_t of(char32_t c) const {
    uint64_t places = 0;
    for (size_t i = 0; i < strip.size(); ++i) places |= uint64_t{strip[i] == c} << i;
    return places;
  }
};

AsciiPlaces places_in(std::string_view strip, std::string_view other) { return {strip, other}; }
UnicodePlaces places_in(std::u32string_view strip, std::u32string_view) { return {strip}; }

/// What a column hands from one strip to the next. As it starts out, it is the matrix's top edge.
struct Carry {
  bool rises = true, falls = false, swaps = false;
};

/// Myers's algorithm, with Hyyrö's term for swapped neighbours. `carry(column)` gives what comes in
/// and takes what goes out. Gives how much the strip's last row rises from its start to its end.
template <bool kSwaps, class View, class Carries>
ptrdiff_t align_strip(View strip, View b, Carries carry) {
  const auto places = places_in(strip, b);
  const uint64_t last = uint64_t{1} << (strip.size() - 1);
  uint64_t up = ~uint64_t{0}, down = 0, same = 0, previous = 0;
  ptrdiff_t rise = 0;
  for (size_t j = 0; j < b.size(); ++j) {
    auto&& carried = carry(j);
    const Carry in = carried;
    const uint64_t equal = places.of(b[j]);
    const uint64_t swappable = kSwaps ? ~same & equal : 0;
    const uint64_t x = equal | uint64_t{in.falls};
    same = (((x & up) + up) ^ up) | x | down | ((swappable << 1 | uint64_t{in.swaps}) & previous);
    uint64_t rises = down | ~(same | up);
    uint64_t falls = same & up;
    carried = {(rises & last) != 0, (falls & last) != 0, (swappable & last) != 0};
    rise += carried.rises - carried.falls;
    rises = rises << 1 | uint64_t{in.rises};
    falls = falls << 1 | uint64_t{in.falls};
    up = falls | ~(same | rises);
    down = rises & same;
    previous = equal;
  }
  return rise;
}

/// For strings that start differently.
template <bool kSwaps, class View>
size_t count_edits(View a, View b) {
  if (a.empty() || b.empty() || a.size() + b.size() == 2) return std::max(a.size(), b.size());
  if (a.size() <= kStrip)
    return a.size() + align_strip<kSwaps>(a, b, [](size_t) { return Carry(); });
  std::vector<Carry> carries(b.size());
  ptrdiff_t rise = 0;
  for (size_t start = 0; start < a.size(); start += kStrip) {
    rise = align_strip<kSwaps>(a.substr(start, kStrip), b,
                               [&](size_t column) -> Carry& { return carries[column]; });
  }
  return a.size() + rise;
}

/// The length of the longest common subsequence, after Allison and Dix.
template <class View>
size_t count_common(View a, View b) {
  std::array<bool, kMaxAligned> carries;
  std::fill_n(carries.begin(), b.size(), false);
  size_t common = 0;
  for (size_t start = 0; start < a.size(); start += kStrip) {
    const auto places = places_in(a.substr(start, kStrip), b);
    uint64_t unused = ~uint64_t{0};
    for (size_t j = 0; j < b.size(); ++j) {
      const uint64_t taken = unused & places.of(b[j]);
      const uint64_t sum = unused + taken + uint64_t{carries[j]};
      carries[j] = carries[j] ? sum <= unused : sum < unused;
      unused = sum | (unused - taken);
    }
    common += std::popcount(~unused);
  }
  return common;
}

/// Removes the start and end that both share, and gives their length.
template <class View>
size_t strip_shared(View& a, View& b) {
  const size_t head = std::ranges::mismatch(a, b).in1 - a.begin();
  a.remove_prefix(head);
  b.remove_prefix(head);
  const size_t tail = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
  a.remove_suffix(tail);
  b.remove_suffix(tail);
  return head + tail;
}

template <class Measure>
auto over_code_points(std::string_view a, std::string_view b, Measure measure) {
  if (is_ascii(a) && is_ascii(b)) return measure(a, b);
  return measure(std::u32string_view(code_points(a)), std::u32string_view(code_points(b)));
}

template <bool kSwaps>
size_t edit_distance(std::string_view first, std::string_view second) {
  return over_code_points(first, second, [](auto a, auto b) {
    strip_shared(a, b);
    const size_t unaligned = std::max({a.size(), b.size(), kMaxAligned}) - kMaxAligned;
    return count_edits<kSwaps>(a.substr(0, kMaxAligned), b.substr(0, kMaxAligned)) + unaligned;
  });
}

}  // namespace

size_t length(std::string_view utf8) {
  return is_ascii(utf8) ? utf8.size() : code_points(utf8).size();
}

size_t levenshtein(std::string_view a, std::string_view b) { return edit_distance<false>(a, b); }

size_t typo_distance(std::string_view a, std::string_view b) { return edit_distance<true>(a, b); }

double indel_similarity(std::string_view a, std::string_view b) {
  if (a == b) return 1;
  return over_code_points(a, b, [](auto x, auto y) {
    const auto total = static_cast<double>(x.size() + y.size());
    size_t common = strip_shared(x, y);
    common += count_common(x.substr(0, kMaxAligned), y.substr(0, kMaxAligned));
    return 2 * static_cast<double>(common) / total;
  });
}

}  // namespace reconciler::text
