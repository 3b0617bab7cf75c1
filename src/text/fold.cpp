#include "reconciler/text/fold.hpp"

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "reconciler/base/error.hpp"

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
  if (U_FAILURE(status)) throw Error(Fault::System, "Cannot fold text: {}", u_errorName(status));
}

std::string decomposed(std::string_view utf8) {
  UErrorCode status = U_ZERO_ERROR;
  const auto* nfkd = icu::Normalizer2::getNFKDInstance(status);
  check_icu(status);
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  nfkd->normalizeUTF8(0, utf8, sink, nullptr, status);
  check_icu(status);
  return result;
}

std::string without_case(std::string_view utf8) {
  std::string result;
  if (is_ascii(utf8)) {
    result = utf8;
    for (char& c : result) c = c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
    return result;
  }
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
  std::string words(ascii.size(), ' ');
  size_t size = 0;
  bool after_gap = false;
  for (char c : ascii) {
    if (c == '\'') continue;
    if (c >= 'A' && c <= 'Z') c = c - 'A' + 'a';
    const bool gap = !is_in_word(c);
    if (!gap && after_gap && size > 0) ++size;
    if (!gap) words[size++] = c;
    after_gap = gap;
  }
  words.resize(size);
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
  if (folding.letter_case) result = without_case(result);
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
  char seen = 0;
  for (const char c : bytes) seen |= c;
  return (seen & 0x80) == 0;
}

std::u32string code_points(std::string_view utf8) {
  std::u32string result;
  each_code_point(utf8,
                  [&](UChar32 point, std::string_view) { result += static_cast<char32_t>(point); });
  return result;
}

}  // namespace reconciler::text
