#include "schema/headers.hpp"

#include "reconciler/text/fold.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

/// "firstName2" gives "first name".
std::string header_words(std::string_view header) {
  std::string spaced;
  for (size_t i = 0; i < header.size(); ++i) {
    const bool hump = i > 0 && header[i] >= 'A' && header[i] <= 'Z' && header[i - 1] >= 'a';
    if (hump) spaced += ' ';
    spaced += is_digit(header[i]) ? ' ' : header[i];
  }
  return text::fold_words(spaced);
}

/// Korean, for one, folds to other code points than it is written in.
std::string as_folded(std::string_view list) { return text::fold_words(list); }

}  // namespace

Header::Header(std::string_view header)
    : words_(header_words(header)), letters_(text::fold_letters(header)) {}

bool Header::is_one_of(std::string_view list) const { return is_among(letters_, as_folded(list)); }

bool Header::has_word_of(std::string_view list) const {
  return any_word(as_folded(list), [&](std::string_view word) { return is_among(word, words_); });
}

bool Header::suggests(const RoleTraits& role) const {
  return is_one_of(role.header.whole) || has_word_of(role.header.words) ||
         any_word(as_folded(role.header.stems),
                  [&](auto stem) { return letters_.find(stem) != std::string::npos; });
}

Owner Header::owner() const {
  if (has_word_of(kParentNameRole.header.whole) ||
      has_word_of("fathers mothers fathername mothername"))
    return Owner::Parent;
  if (has_word_of(
          "parent parents spouse spouses husband wife partner guardian kin emergency employer "
          "ouder echtgenoot conjoint ehepartner conyuge") ||
      is_one_of("spousename parentname guardianname husbandname")) {
    return Owner::Relative;
  }
  return has_word_of(
             "contact contactpersoon owner manager director ceo president principal agent "
             "representative rep "
             "doctor physician teacher coach author authors writer artist composer editor auteur "
             "autor "
             "creator collector by") &&
                 words_ != "by"
             ? Owner::Associate
             : Owner::Subject;
}

bool Header::is_qualifier() const {
  const std::string_view last = std::string_view(words_).substr(words_.rfind(' ') + 1);
  return is_among(last,
                  "type kind status category class flag source format verified valid role count") ||
         has_word_of("is has job") || is_one_of("username filename hostname");
}

bool Header::names_a_person() const {
  return has_word_of(
             "full person patient employee student player contact provider physician doctor") ||
         is_one_of("fullname personname 姓名 氏名 фио 성명");
}

bool Header::names_an_affix() const {
  return is_one_of("title") ||
         has_word_of("salutation prefix suffix sufx sfx aanhef anrede civilite");
}

bool Header::names_a_thing() const {
  return has_word_of(
      "company firm business organisation organization org institution site facility hospital "
      "school "
      "store shop restaurant hotel venue station building product item brand team club party "
      "agency "
      "program project event course position group department supplier vendor bank");
}

}  // namespace reconciler::match
