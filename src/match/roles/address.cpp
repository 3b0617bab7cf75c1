#include "roles/parts/placeholders.hpp"
#include "roles/parts/spelling.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

/// Gives the usual short form of each word that has one.
std::string tidy_address(std::string_view cell, const Reading& /*reading*/) {
  static const WordMap kShort(
      "street=st,avenue=ave,av=ave,road=rd,drive=dr,lane=ln,court=ct,place=pl,boulevard=blvd,"
      "bd=blvd,square=sq,terrace=ter,crescent=cres,highway=hwy,parkway=pkwy,circle=cir,north=n,"
      "south=s,east=e,west=w,avenida=ave,avda=ave,calle=c,saint=st,first=1st,second=2nd,third=3rd,"
      "fourth=4th,fifth=5th,sixth=6th,seventh=7th,eighth=8th,ninth=9th,tenth=10th,ul,ulica,"
      "floor=fl,building=bldg,apartment,apt,unit,suite,ste,flat,bus,boite,bte,nr,no");
  const std::string folded = tidy_words(cell);
  std::string result;
  result.reserve(folded.size());
  const Words words(folded);
  for (size_t i = 0; i < words.size(); ++i) {
    std::string_view word = kShort.find(words[i]).value_or(words[i]);
    if (word.ends_with("straat")) word.remove_suffix(3);
    if (word.ends_with("strasse")) word.remove_suffix(4);
    append_word(result, word);
  }
  return result;
}

Level compare_addresses(const Value& a, const Value& b, const Nicknames& /*nicknames*/) {
  const Level level = minding_numbers(compare_spellings(a, b), a, b);
  return (level == kTypo || level == kLookalike) && differ_in_a_letter(a.text(), b.text())
             ? kOtherDigit
             : level;
}

bool looks_like_address(std::string_view cell) {
  const std::string folded = tidy_words(cell);
  const Words words(folded);
  return words.size() >= 2 && words.size() <= 8 && count_digits(folded) * 2 < folded.size() &&
         folded.size() > 9 && (is_digit(words[0][0]) || is_digit(words[words.size() - 1][0]));
}

bool names_a_street(std::string_view cell) {
  return any_word(tidy_address(cell, {}), [](std::string_view word) {
    return is_among(word, "st ave rd dr ln ct pl blvd way rue via c") || word.ends_with("str") ||
           word.ends_with("weg") || word.ends_with("laan");
  });
}

}  // namespace

constinit const RoleTraits kAddressRole = {
    .name = "address",
    .header =
        {.whole = "адрес 地址 住所 주소",
         .words = "rue calle str ulica ulice rua gata",
         .stems =
             "street addr adres straat strasse direccion domicilio anschrift indirizzo endereco"},
    .shows =
        [](const ValueSample& sample) {
          return sample.mostly(looks_like_address) && sample.share(names_a_street) >= 0.2;
        },
    .tidy = tidy_address,
    .compare = compare_addresses,
    .separators = "|",
    .is_written = true,
    .may_stray = true,
    .nature = Nature::Location,
    .levels = kSpellingLevels | kScriptLevels |
              LevelSet{kSwapped, kMoved, kStrayed, kOtherDigit, kOtherNumber},
    .differs = 0.1,
    .collides = 0.00002,
    .shared = {0.8, 1, 0.7, 0},
    .conflicts_for_things = {kOtherDigit, kOtherNumber, kDifferent},
};

}  // namespace reconciler::match
