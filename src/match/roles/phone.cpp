#include "roles/parts/placeholders.hpp"
#include "roles/parts/spelling.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

/// Enough to tell phones apart, and without the country and trunk codes.
constexpr size_t kPhoneDigits = 9, kFewestDigits = 5;

std::string tidy_phone(std::string_view cell, const Reading& /*reading*/) {
  // An extension follows a whole number.
  if (const size_t mark = cell.find_first_of("xX#");
      mark != std::string_view::npos && count_digits(cell.substr(0, mark)) >= 7)
    cell = cell.substr(0, mark);
  std::string digits(kPhoneDigits + 1, ' ');
  size_t count = 0;
  for (size_t at = cell.size(); at-- > 0 && count < kPhoneDigits;) {
    digits[kPhoneDigits - count] = cell[at];
    count += is_digit(cell[at]);
  }
  digits.erase(0, kPhoneDigits + 1 - count);
  if (count < kFewestDigits || is_filler_code(digits)) digits.clear();
  return digits;
}

Level compare_phones(const Value& a, const Value& b, const Nicknames& /*nicknames*/) {
  if (a.hash == b.hash) return kSame;
  if (a.size != b.size && (a.text().ends_with(b.text()) || b.text().ends_with(a.text())))
    return kContained;
  const size_t edits = edits_within(a, b, 2);
  if (edits > 2) return kDifferent;
  return edits == 1 ? kTypo : kTypos;
}

bool looks_like_phone(std::string_view cell) {
  const size_t digits = count_digits(cell);
  return digits >= 9 && digits <= 15 &&
         cell.find_first_not_of("0123456789+-()./ ") == std::string_view::npos;
}

/// Some of a column's phones have a plus, a space or a dash, or else most start with a zero.
bool shows_phones(const ValueSample& sample) {
  return sample.mostly(looks_like_phone) && (sample.share([](auto cell) {
           return count_digits(cell) == cell.size();
         }) <= 0.95 || sample.mostly([](auto cell) { return cell.starts_with('0'); }));
}

}  // namespace

constinit const RoleTraits kPhoneRole = {
    .name = "phone",
    .header = {.words = "tel gsm cell fax handy movil ph",
               .stems = "phone telefo celular cellulare mobil телефон 电话 電話"},
    .allows =
        [](const ValueSample& sample) {
          return sample.often([](auto cell) { return count_digits(cell) >= 6; });
        },
    .shows = shows_phones,
    .tidy = tidy_phone,
    .compare = compare_phones,
    .separators = ";|,:\n",
    .may_stray = true,
    .nature = Nature::Contact,
    .levels = {kTypo, kContained, kTypos, kSwapped, kMoved, kStrayed},
    .differs = 0.2,
    .collides = 0.00001,
    .shared = {0.4, 0.9, 0.3, 0.3},
    .usual_for_kin = {kTypo, kTypos},  // They are handed out in series.
};

}  // namespace reconciler::match
