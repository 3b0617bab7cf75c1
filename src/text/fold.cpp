#include "reconciler/text/fold.hpp"

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>

namespace reconciler::text {
namespace {

constexpr UChar32 kReplacement = 0xFFFD;

/// Calls `visit` with each code point and the bytes that spell it.
template <class Visit>
void each_code_point(std::string_view utf8, Visit visit) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(utf8.data());
  for (size_t next = 0; next < utf8.size();) {
    const size_t start = next;
    UChar32 point = 0;
    U8_NEXT(bytes, next, utf8.size(), point);
    visit(point < 0 ? kReplacement : point, utf8.substr(start, next - start));
  }
}

void check_icu(UErrorCode status) {
  if (U_FAILURE(status)) throw std::runtime_error(u_errorName(status));
}

std::string decomposed(std::string_view utf8) {
  UErrorCode status = U_ZERO_ERROR;
  static const auto* const kNfkd = [&] {
    const auto* normalizer = icu::Normalizer2::getNFKDInstance(status);
    check_icu(status);
    return normalizer;
  }();
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  kNfkd->normalizeUTF8(0, utf8, sink, nullptr, status);
  check_icu(status);
  return result;
}

constexpr char ascii_lower(char c) { return c + 32 * (static_cast<unsigned char>(c - 'A') < 26); }

std::string without_case(std::string utf8) {
  if (is_ascii(utf8)) {
    std::ranges::transform(utf8, utf8.begin(), ascii_lower);
    return utf8;
  }
  std::string result;
  UErrorCode status = U_ZERO_ERROR;
  icu::StringByteSink<std::string> sink(&result);
  icu::CaseMap::utf8Fold(0, utf8, sink, nullptr, status);
  check_icu(status);
  return result;
}

/// Marks of other blocks, such as the vowel signs of Indic scripts, tell words apart.
bool is_accent(UChar32 point) { return point >= 0x300 && point <= 0x36F; }

std::string without_accents(std::string_view utf8) {
  std::string result;
  each_code_point(decomposed(utf8), [&](UChar32 point, std::string_view bytes) {
    if (!is_accent(point)) result += bytes;
  });
  return result;
}

/// Keeps the runs of code points that are no gap, one space apart.
template <class IsGap>
std::string spaced(std::string_view utf8, IsGap is_gap) {
  std::string result;
  bool after_gap = false;
  each_code_point(utf8, [&](UChar32 point, std::string_view bytes) {
    const bool gap = is_gap(point);
    if (!gap && after_gap && !result.empty()) result += ' ';
    if (!gap) result += bytes;
    after_gap = gap;
  });
  return result;
}

bool is_letter(UChar32 point) {
  return point < 0x80 ? point >= 'a' && point <= 'z' : u_isalpha(point);
}

bool is_in_word(UChar32 point) {
  if (point < 0x80) return is_letter(point) || (point >= '0' && point <= '9');
  return (U_GET_GC_MASK(point) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) != 0;
}

std::string ascii_words(std::string_view ascii) {
  static constexpr auto kFolded = [] {
    std::array<char, 128> folded = {};
    for (size_t i = 0; i < folded.size(); ++i) {
      const char c = ascii_lower(static_cast<char>(i));
      folded[i] = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') ? c : ' ';
    }
    return folded;
  }();
  std::string words(ascii.size(), ' ');
  char* end = words.data();
  bool after_word = false;
  for (const char c : ascii) {
    if (c == '\'') continue;
    const bool in_word = (*end = kFolded[c]) != ' ';
    end += static_cast<int>(in_word) | static_cast<int>(after_word);
    after_word = in_word;
  }
  words.resize(end - words.data());
  if (words.ends_with(' ')) words.pop_back();
  return words;
}

void erase_apostrophes(std::string& utf8) {
  std::erase(utf8, '\'');
  constexpr std::string_view kCurly = "’";
  if (utf8.find(kCurly) == std::string::npos) return;
  std::string kept;
  each_code_point(utf8, [&](UChar32, std::string_view bytes) {
    if (bytes != kCurly) kept += bytes;
  });
  utf8 = std::move(kept);
}

}  // namespace

std::string fold(std::string_view utf8, Folding folding) {
  std::string result =
      folding.accents && !is_ascii(utf8) ? without_accents(utf8) : std::string(utf8);
  if (folding.letter_case) result = without_case(std::move(result));
  if (folding.spacing) result = spaced(result, u_isUWhiteSpace);
  return result;
}

std::string fold_letters(std::string_view utf8) {
  std::string result;
  each_code_point(fold(utf8, {.letter_case = true, .accents = true}),
                  [&](UChar32 point, std::string_view bytes) {
                    if (is_letter(point)) result += bytes;
                  });
  return result;
}

std::string fold_words(std::string_view utf8) {
  if (is_ascii(utf8)) return ascii_words(utf8);
  std::string folded = fold(utf8, {.letter_case = true, .accents = true});
  erase_apostrophes(folded);
  return spaced(folded, [](UChar32 point) { return !is_in_word(point); });
}

bool is_ascii(std::string_view bytes) {
  constexpr size_t kWord = sizeof(uint64_t);
  const auto word_at = [&](size_t start) {
    uint64_t word = 0;
    std::memcpy(&word, bytes.data() + start, kWord);
    return word;
  };
  uint64_t seen = 0;
  if (bytes.size() < kWord) {
    for (const unsigned char c : bytes) seen |= c;
  } else {
    for (size_t start = 0; start + kWord < bytes.size(); start += kWord) seen |= word_at(start);
    seen |= word_at(bytes.size() - kWord);
  }
  return (seen & 0x8080808080808080) == 0;
}

std::u32string code_points(std::string_view utf8) {
  std::u32string result;
  each_code_point(utf8,
                  [&](UChar32 point, std::string_view) { result += static_cast<char32_t>(point); });
  return result;
}

}  // namespace reconciler::text
