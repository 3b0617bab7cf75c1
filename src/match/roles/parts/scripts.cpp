#include "roles/parts/scripts.hpp"

#include <unicode/translit.h>
#include <unicode/uscript.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <memory>
#include <mutex>

#include "reconciler/base/error.hpp"
#include "reconciler/text/distance.hpp"
#include "reconciler/text/fold.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

/// The script of the character at `at`, which moves past it.
UScriptCode take_script(std::string_view text, size_t& at) {
  UChar32 point = 0;
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  U8_NEXT(bytes, at, text.size(), point);
  UErrorCode status = U_ZERO_ERROR;
  return point < 0x80 ? USCRIPT_LATIN : uscript_getScript(point, &status);
}

/// That of its first character beyond ASCII.
UScriptCode script_of(const Value& value) {
  if (!value.has_latin) return USCRIPT_LATIN;
  const std::string_view text = value.text();
  size_t at = std::ranges::find_if(text, [](unsigned char c) { return c >= 0x80; }) - text.begin();
  return take_script(text, at);
}

bool is_unspaced(UScriptCode script) {
  return script == USCRIPT_HAN || script == USCRIPT_HIRAGANA || script == USCRIPT_KATAKANA;
}

std::string transliterated(std::string_view word) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  static const auto kToAscii = [] {
    UErrorCode status = U_ZERO_ERROR;
    std::unique_ptr<icu::Transliterator> made(
        icu::Transliterator::createInstance("Any-Latin; Latin-ASCII", UTRANS_FORWARD, status));
    if (U_FAILURE(status))
      throw Error(Fault::System, "Cannot transliterate: {}", u_errorName(status));
    return made;
  }();
  icu::UnicodeString text = icu::UnicodeString::fromUTF8(word);
  kToAscii->transliterate(text);
  std::string ascii;
  return text::fold_words(text.toUTF8String(ascii));
}

/// The consonants, with one letter for those that transliterations confuse. Arabic and Hebrew
/// write no vowels, and Korean has one letter for k and g.
std::string consonants_of(std::string_view latin) {
  //                                   abcdefghijklmnopqrstuvwxyz
  constexpr std::string_view kSounds = "-pkt-fk--sklmn-pklst-f-s-s";
  std::string sounds;
  for (size_t i = 0; i < latin.size(); ++i) {
    const char c = latin[i], next = i + 1 < latin.size() ? latin[i + 1] : ' ';
    char sound = c >= 'a' && c <= 'z' ? kSounds[c - 'a'] : c;
    if (next == 'h' && c == 'c') sound = 's';
    if (next == 'h' && c == 'p') sound = 'f';
    if (c == 'x' && !sounds.empty()) sounds += 'k';
    if (sound != '-' && sound != ' ' && !sounds.ends_with(sound)) sounds += sound;
  }
  return sounds;
}

}  // namespace

std::string Romaniser::operator()(std::string_view folded) {
  std::string latin;
  any_word(space_ideographs(std::string(folded)), [&](std::string_view word) {
    if (text::is_ascii(word)) {
      append_word(latin, word);
    } else {
      const auto [entry, added] = known_.try_emplace(std::string(word));
      if (added) entry->second = transliterated(word);
      append_word(latin, entry->second);
    }
    return false;
  });
  return latin;
}

bool is_syllabic(std::string_view text) {
  if (text.empty()) return false;
  size_t at = 0;
  const UScriptCode script = take_script(text, at);
  return is_unspaced(script) || script == USCRIPT_HANGUL;
}

std::string space_ideographs(std::string text) {
  if (text::is_ascii(text)) return text;
  std::string spaced;
  bool after_ideograph = false;
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    const UScriptCode script = take_script(text, at);
    if (script != USCRIPT_INHERITED) {
      const bool parts = after_ideograph || is_unspaced(script);
      if (parts && text[start] != ' ' && !spaced.empty() && spaced.back() != ' ') spaced += ' ';
      after_ideograph = is_unspaced(script);
    }
    spaced.append(text, start, at - start);
  }
  return spaced;
}

bool are_in_two_scripts(const Value& a, const Value& b) {
  return (a.has_latin || b.has_latin) && script_of(a) != script_of(b);
}

Level compare_across_scripts(const Value& a, const Value& b) {
  const std::string x = consonants_of(a.latin()), y = consonants_of(b.latin());
  const double alike = text::indel_similarity(a.latin(), b.latin());
  if (alike > 0.8 || (x == y && (x.size() > 1 || alike >= 0.5))) return kSounds;
  const size_t edits = text::levenshtein(x, y);
  if (edits <= 1 + std::min(x.size(), y.size()) / 5) return kSimilar;
  return alike >= 0.4 ? kOtherScript : kDifferent;
}

}  // namespace reconciler::match
