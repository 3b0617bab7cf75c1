#include "roles/parts/personal_names.hpp"

#include <algorithm>

#include "reconciler/text/distance.hpp"
#include "reconciler/text/fold.hpp"
#include "roles/parts/placeholders.hpp"
#include "roles/parts/scripts.hpp"
#include "roles/parts/spelling.hpp"
#include "roles/parts/vocabulary.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

constexpr size_t kLongName = 7;

bool is_title(std::string_view word) {
  static const WordMap kTitles(
      "mr,mrs,ms,miss,mx,dr,prof,sir,dame,lord,lady,rev,dhr,mevr,mw,mme,mlle,herr,frau,sra,srta");
  return kTitles.has(word);
}

bool is_suffix(std::string_view word) {
  static const WordMap kSuffixes("jr,jnr,junior,sr,snr,senior,ii,iii,iv,phd,md,esq");
  return kSuffixes.has(word);
}

bool is_particle(std::string_view word) {
  static const WordMap kParticles(
      "van,vd,v,d,de,der,den,het,t,ten,ter,te,op,von,vom,zu,zur,du,des,la,le,del,della,di,da,das,"
      "dos,do,los,las,al,el,bin,ibn,af");
  return kParticles.has(word);
}

/// Family names that are seldom given names, of languages that write the family name first.
bool is_leading_family(std::string_view word) {
  static const WordMap kFamilies(
      "nguyen,tran,le,pham,hoang,huynh,phan,vu,vo,dang,bui,do,ho,ngo,duong,dinh,truong,trinh,wang,"
      "li,zhang,liu,chen,yang,huang,zhao,wu,zhou,xu,zhu,hu,guo,gao,luo,zheng,liang,xie,tang,deng,"
      "wong,cheung,leung");
  return kFamilies.has(word);
}

/// Stands for a child that has no name yet.
bool is_newborn(std::string_view word) {
  return is_among(word, "baby twin triplet infant newborn");
}

std::string joined_words(const Words& words, size_t begin, size_t end) {
  std::string result;
  for (size_t i = begin; i < end; ++i) append_word(result, words[i]);
  return result;
}

/// Of a name whose commas and capitals do not show its order.
std::string piece_of(std::string_view folded, Piece piece) {
  const Words words(folded);
  size_t begin = 0, end = words.size();
  while (begin < end && is_title(words[begin])) ++begin;
  while (end > begin + (piece == Piece::Whole ? 1 : 2) && is_suffix(words[end - 1])) --end;
  if (begin == end || piece == Piece::Whole) return joined_words(words, begin, end);
  if (end - begin > 1 && is_leading_family(words[begin]) && !is_leading_family(words[end - 1])) {
    if (piece == Piece::Middle) return joined_words(words, begin + 1, end - 1);
    return std::string(words[piece == Piece::Family ? begin : end - 1]);
  }
  // A single word is a family name after a title, and otherwise a given name.
  size_t given_end = begin > 0 && begin + 1 == end ? begin : begin + 1;
  size_t family_begin = std::max(given_end, end - 1);
  while (family_begin > given_end && words[family_begin - 1].size() > 1 &&
         is_particle(words[family_begin - 1]))
    --family_begin;
  if (is_newborn(words[begin])) given_end = family_begin;
  if (piece == Piece::Given) return joined_words(words, begin, given_end);
  return piece == Piece::Family ? joined_words(words, family_begin, end)
                                : joined_words(words, given_end, family_begin);
}

/// Where the family name ends, if the cell shows that it comes first: "Bond, James", "BOND James",
/// or a Chinese or Korean name, of which it is the first character.
size_t end_of_leading_family(std::string_view cell) {
  constexpr size_t kNone = 0, kSyllableBytes = 3;
  if (is_syllabic(cell)) {
    const size_t space = cell.find(' ');
    if (space != std::string_view::npos) return space;
    return text::length(cell) >= 4 ? 2 * kSyllableBytes : kSyllableBytes;
  }
  if (const size_t comma = cell.find(','); comma != std::string_view::npos) {
    const std::string before = text::fold_words(cell.substr(0, comma)),
                      after = text::fold_words(cell.substr(comma));
    const bool is_addition = after.empty() || is_suffix(after) || Words(after).size() > 4 ||
                             count_digits(after) > 0 ||
                             is_title(std::string_view(before).substr(0, before.find(' ')));
    return is_addition ? kNone : comma;
  }
  const size_t lower = cell.find_first_of("abcdefghijklmnopqrstuvwxyz");
  const size_t space = lower == std::string_view::npos ? lower : cell.rfind(' ', lower);
  const bool is_family = space != std::string_view::npos && space > 1 && cell.find('.') > space &&
                         text::is_ascii(cell.substr(0, space)) && cell[1] != ' ' &&
                         !is_title(text::fold_words(cell.substr(0, space)));
  return is_family ? space : kNone;
}

std::string piece_of_full_name(std::string_view cell, Piece piece) {
  const size_t family_end = std::min(end_of_leading_family(cell), cell.size());
  if (family_end == 0) return piece_of(text::fold_words(cell.substr(0, cell.find(','))), piece);
  if (piece == Piece::Family)
    return piece_of(text::fold_words(cell.substr(0, family_end)), Piece::Whole);
  const std::string rest = piece_of(text::fold_words(cell.substr(family_end)), Piece::Whole);
  const size_t space = std::min(rest.find(' '), rest.size());
  return piece == Piece::Given ? rest.substr(0, space)
                               : rest.substr(std::min(space + 1, rest.size()));
}

/// "m" or "f", if a name starts with a title that tells.
std::string gender_of_title(std::string_view folded) {
  const std::string_view title = folded.substr(0, folded.find(' '));
  if (is_among(title, "mr dhr herr")) return "m";
  return is_among(title, "mrs ms miss mevr mw mme mlle frau sra srta") ? "f" : "";
}

/// At the start of a name, "Sr" is Spanish for Mr.
std::string generation_of(std::string_view folded) {
  const Words words(folded);
  for (size_t i = words.size() == 1 ? 0 : 1; i < words.size(); ++i) {
    if (is_among(words[i], "jr jnr junior ii")) return "jr";
    if (is_among(words[i], "sr snr senior") || (words[i] == "i" && i > 0 && i + 1 == words.size()))
      return "sr";
    if (is_among(words[i], "iii iv vi vii viii ix xii xiii xiv xv xvi"))
      return std::string(words[i]);
  }
  return "";
}

/// Daniel and Daniela, Mario and Maria, Louis and Louise.
bool differ_by_gender_ending(const Value& shorter, const Value& longer) {
  const std::string_view a = shorter.latin(), b = longer.latin();
  if (a.size() > b.size()) return differ_by_gender_ending(longer, shorter);
  constexpr std::array<std::pair<std::string_view, std::string_view>, 9> kEndings = {
      {{"o", "a"},
       {"er", "ra"},
       {"ian", "ina"},
       {"is", "es"},
       {"us", "a"},
       {"n", "nne"},
       {"n", "nna"},
       {"l", "lle"},
       {"l", "lla"}}};
  const auto are_couple = [&](std::string_view his, std::string_view hers) {
    return std::ranges::any_of(kEndings, [&](const auto& endings) {
      return his.ends_with(endings.first) && hers.ends_with(endings.second) &&
             his.substr(0, his.size() - endings.first.size()) ==
                 hers.substr(0, hers.size() - endings.second.size());
    });
  };
  if (are_couple(a, b) || are_couple(b, a)) return true;
  if (a != b.substr(0, b.size() - 1)) return false;
  // "Joshu" is only "Joshua" cut short.
  return (b.back() == 'a' || b.back() == 'e') &&
         (longer.has_nicknames ? shorter.has_nicknames : longer.count <= 10 * shorter.count);
}

/// Baby A and Baby B, Twin 1 and Twin 2, Baby Boy and Baby Girl.
bool are_counted_off(std::string_view a, std::string_view b) {
  const size_t at = std::ranges::mismatch(a, b).in1 - a.begin();
  if (at == 0 || at == std::min(a.size(), b.size())) return false;
  if (is_newborn(a.substr(0, at)) && a[at] != ' ' && b[at] != ' ') return true;
  const size_t space = a.rfind(' ', at - 1);
  const auto counts = [&](std::string_view name) {
    const std::string_view word = name.substr(space + 1, name.find(' ', space + 1) - space - 1);
    return word.size() == 1 || is_among(word, "one two three four boy girl male female");
  };
  return space != std::string_view::npos && counts(a) && counts(b);
}

/// One spelling for Anna and Ana, Sarah and Sara, Marc and Mark.
std::string as_spoken(std::string_view name) {
  std::string spoken;
  for (char c : name) {
    if (const size_t at = std::string_view("ycz").find(c); at != std::string_view::npos)
      c = "iks"[at];
    if (c != 'h' && !spoken.ends_with(c)) spoken += c;
  }
  return spoken;
}

}  // namespace

std::string tidy_personal_name(std::string_view cell, const Reading& reading) {
  // Written as a name is, these are names.
  std::string folded = cell == "Null" || cell == "Nil" ? text::fold_words(cell) : tidy_words(cell);
  if (folded.empty()) return folded;
  if (reading.piece == Piece::Title) return gender_of_title(folded);
  if (reading.piece == Piece::Generation) return generation_of(folded);
  if (reading.piece != Piece::Whole) return piece_of_full_name(cell, reading.piece);
  return piece_of(folded, Piece::Whole);
}

std::string_view without_particles(std::string_view family) {
  for (size_t space = 0; (space = family.find(' ')) != std::string_view::npos &&
                         is_particle(family.substr(0, space));)
    family.remove_prefix(space + 1);
  for (size_t space = 0; (space = family.rfind(' ')) != std::string_view::npos &&
                         is_particle(family.substr(space + 1));)
    family = family.substr(0, space);
  return family;
}

double share_of_given_names(const ValueSample& sample) {
  static const Nicknames kKnown;
  return sample.share([](std::string_view cell) {
    const std::string name = tidy_personal_name(cell, {.piece = Piece::Given});
    return could_name_a_person(cell) && kKnown.groups_of(hash_of(name)) != nullptr;
  });
}

bool could_name_a_person(std::string_view cell) {
  const std::string words = tidy_wording(cell);
  return Words(words).size() <= 5 && count_digits(words) == 0 &&
         !any_word(words, is_corporate_word);
}

bool has_several_words(std::string_view cell) { return Words(cell).size() > 1; }

Level compare_given_names(const Value& a, const Value& b, const Nicknames& nicknames) {
  if (a.hash == b.hash) return kSame;
  const bool both_known = a.has_nicknames && b.has_nicknames;
  if (both_known) {
    const auto& groups = *nicknames.groups_of(a.hash);
    if (std::ranges::find_first_of(groups, *nicknames.groups_of(b.hash)) != groups.end())
      return kVariant;
  }
  const Level level = compare_spellings(a, b);
  if (level != kDifferent && are_counted_off(a.text(), b.text())) return kOtherForm;
  if (level >= kTypo && level < kDifferent && as_spoken(a.text()) == as_spoken(b.text()))
    return kTypo;
  // Twins are given names that rhyme or start alike, so a near one is a slip only if it is far
  // rarer.
  const auto [fewer, more] = std::minmax(a.count, b.count);
  const bool is_slip = more > 10 * std::max(fewer, 1U);
  const bool rhymes = level == kTypo && a.size == b.size &&
                      (a.size <= 4 ? text::levenshtein(a.text(), b.text()) == 1
                                   : a.text().substr(1) == b.text().substr(1));
  if (level <= kTypos && level != kSounds && differ_by_gender_ending(a, b)) return kOtherForm;
  // Two known names, or two that rhyme, may be twins'.
  if (both_known && LevelSet{kTypo, kLookalike, kTypos, kSimilar}.has(level)) return kLookalike;
  if (rhymes && !is_slip) return a.text()[0] == b.text()[0] ? kLookalike : kOtherForm;
  // A letter more makes another short name: Lea and Lena.
  if (level == kTypo && a.size != b.size && std::max(a.size, b.size) <= 4 && !is_slip)
    return kLookalike;
  if (level == kTypo && differ_in_a_letter(a.text(), b.text())) return kLookalike;

  const Value &shorter = a.size < b.size ? a : b, &longer = a.size < b.size ? b : a;
  // Ann is a name of its own, unless the file shows it to be Annabel cut short.
  if (level == kContained && !a.has_spaces && !b.has_spaces && shorter.has_nicknames &&
      longer.count <= 10 * shorter.count)
    return kLookalike;
  // A slip in a nickname, or in the name that it stands for.
  if (level >= kSimilar && a.has_nicknames != b.has_nicknames) {
    const Value &known = a.has_nicknames ? a : b, &other = a.has_nicknames ? b : a;
    const bool is_rarer = is_slip && other.count < known.count;
    if ((is_rarer || other.count == 0) && nicknames.has_variant_near(known.hash, other))
      return is_rarer ? kTypos : kSimilar;
  }
  if (level == kTypos && !is_slip && std::max(a.size, b.size) < kLongName) return kSimilar;
  return level;
}

}  // namespace reconciler::match
