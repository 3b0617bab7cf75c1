#include "roles/tidy.hpp"

#include <fmt/format.h>

#include <bitset>
#include <charconv>
#include <chrono>
#include <unordered_map>

#include "reconciler/match/placeholders.hpp"
#include "reconciler/table/layout.hpp"
#include "reconciler/text/fold.hpp"
#include "roles/parts/figures.hpp"
#include "schema/fields.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

/// What follows in a longer cell is not compared.
constexpr size_t kLongestValue = 256;
/// Enough to tell phones apart, and without the country and trunk codes.
constexpr size_t kPhoneDigits = 9;

constexpr std::string_view kTitles =
    "mr mrs ms miss mx dr prof sir dame lord lady rev dhr mevr mw mme mlle herr frau sra srta";
constexpr std::string_view kNameSuffixes = "jr sr ii iii iv phd md esq";

/// A few fixed words, and what stands for each. A word that is not among them costs next to
/// nothing.
class WordMap {
 public:
  /// Takes `word=replacement,…`. A word on its own is replaced by nothing.
  explicit WordMap(std::string_view list) {
    while (!list.empty()) {
      const std::string_view entry = list.substr(0, list.find(','));
      const std::string_view word = entry.substr(0, entry.find('='));
      list.remove_prefix(std::min(list.size(), entry.size() + 1));
      replacements_[word] = entry.substr(std::min(entry.size(), word.size() + 1));
      outlines_.set(outline(word));
    }
  }

  /// Takes a word that is not empty.
  std::optional<std::string_view> find(std::string_view word) const {
    if (!outlines_[outline(word)]) return std::nullopt;
    const auto found = replacements_.find(word);
    return found == replacements_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  static constexpr size_t kOutlines = 4096;
  static size_t outline(std::string_view word) {
    return ((word.size() * 31 + word.front()) * 31 + word.back()) % kOutlines;
  }

  std::bitset<kOutlines> outlines_;
  std::unordered_map<std::string_view, std::string_view> replacements_;
};

bool is_placeholder_text(std::string_view folded) {
  static const WordMap kPlaceholders(
      "n a,null,nil,none,unknown,unk,missing,not available,not known,not provided,not applicable,"
      "undefined,tbd,xx,xxx,xxxx,noemail,no email,nomail,noreply,no reply,onbekend,geen,nvt,n v t,"
      "inconnu,inconnue,aucun,neant,unbekannt,keine,k a,desconocido,desconocida,ninguno,sin datos");
  return folded.empty() || kPlaceholders.find(folded).has_value();
}

/// Zeros, nines or 123456789, as typed to get past a form.
bool is_filler_code(std::string_view code) {
  if (code.size() < 4) return false;
  if (code.size() >= 8 && code[1] == code[0] + 1)
    return std::string_view("01234567890").find(code) != std::string_view::npos;
  return code.find_first_not_of(code[0]) == std::string_view::npos &&
         (code.size() >= 7 || code[0] == '0' || code[0] == '9');
}

std::string date_digits(text::Date date) {
  const bool filler = date.year <= 1 || date.year >= 9999 || date == text::Date{1900, 1, 1} ||
                      date == text::Date{1899, 12, 30};
  return filler ? "" : fmt::format("{:04}{:02}{:02}", date.year, date.month, date.day);
}

/// Two events on one day are not the same; a birth's time is seldom known, and says nothing.
std::string with_time(std::string date, std::string_view cell) {
  const auto seconds = static_cast<int>(text::parse_clock(cell).seconds);
  if (date.empty() || seconds == 0) return date;
  return fmt::format("{} {:02}{:02}{:02}", date, seconds / 3600, seconds / 60 % 60, seconds % 60);
}

void append_word(std::string& text, std::string_view word) {
  if (!text.empty() && !word.empty()) text += ' ';
  text += word;
}

/// Gives the usual short form of each word that has one.
std::string short_address(std::string_view folded) {
  static const WordMap kShort(
      "street=st,avenue=ave,av=ave,road=rd,drive=dr,lane=ln,court=ct,place=pl,boulevard=blvd,"
      "bd=blvd,square=sq,terrace=ter,crescent=cres,highway=hwy,parkway=pkwy,circle=cir,north=n,"
      "south=s,east=e,west=w,avenida=ave,avda=ave,calle=c,"
      "apartment,apt,unit,suite,ste,flat,bus,boite,bte,nr,no");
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

/// A name's words without titles, or those of one piece of a full name.
std::string name_piece(std::string_view folded, Piece piece) {
  const Words words(folded);
  size_t begin = 0, end = words.size();
  while (begin < end && is_among(words[begin], kTitles)) ++begin;
  while (piece != Piece::Whole && end > begin + 2 && is_among(words[end - 1], kNameSuffixes)) --end;
  if (begin == end) return "";
  // A single word is a family name after a title, and otherwise a given name.
  const size_t given_end = begin > 0 && begin + 1 == end ? begin : begin + 1;
  const size_t family_begin = std::max(given_end, end - 1);
  if (piece == Piece::Given) end = given_end;
  if (piece == Piece::Family) begin = family_begin;
  if (piece == Piece::Middle) std::tie(begin, end) = std::pair(given_end, family_begin);
  std::string result;
  for (size_t i = begin; i < end; ++i) append_word(result, words[i]);
  return result;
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
    if (is_among(words[i], "jr jnr ii")) return "jr";
    if (is_among(words[i], "sr snr")) return "sr";
    if (is_among(words[i], "iii iv")) return std::string(words[i]);
  }
  return "";
}

/// "Bond, James" gives "james bond".
std::string given_name_first(std::string_view cell) {
  const size_t comma = cell.find(',');
  if (comma == std::string_view::npos) return text::fold_words(cell);
  std::string before = text::fold_words(cell.substr(0, comma));
  std::string after = text::fold_words(cell.substr(comma + 1));
  if (after.empty() || is_among(after, kNameSuffixes) || Words(after).size() > 3 ||
      count_digits(after) > 0 || is_among(before.substr(0, before.find(' ')), kTitles)) {
    return before;
  }
  append_word(after, before);
  return after;
}

std::string tidy_gender(std::string folded) {
  if (is_among(folded, "male man homme masculin mannlich mann hombre masculino")) return "m";
  if (is_among(folded, "female woman v vrouw femme feminin w weiblich mujer femenino")) return "f";
  return folded == "u" ? "" : std::move(folded);
}

std::string tidy_email(std::string_view cell) {
  std::string email = text::fold(cell, {.letter_case = true});
  const std::string_view mailbox = std::string_view(email).substr(0, email.find('@'));
  return is_placeholder_text(mailbox) || email == "n/a" || email == "-" ? "" : std::move(email);
}

std::string tidy_phone(std::string_view cell) {
  std::array<char, kLongestValue + 1> all;
  size_t count = 0;
  for (const char c : cell) {
    all[count] = c;
    count += is_digit(c);
  }
  const std::string_view digits =
      std::string_view(all.data(), count).substr(count - std::min(count, kPhoneDigits));
  return std::string(digits.size() < 5 || is_filler_code(digits) ? "" : digits);
}

template <class Number>
std::optional<Number> read_number(std::string_view text) {
  Number number = 0;
  const auto read = std::from_chars(text.data(), text.data() + text.size(), number);
  if (read.ec != std::errc() || read.ptr != text.data() + text.size()) return std::nullopt;
  return number;
}

/// Spreadsheets and data frames write 1968 as "1968.0".
std::string_view without_zero_decimal(std::string_view cell) {
  if (cell.ends_with(".0") && count_digits(cell) + 1 == cell.size()) cell.remove_suffix(2);
  return cell;
}

}  // namespace

std::string tidy(std::string_view cell, Role role, const Reading& reading) {
  cell = without_zero_decimal(table::trimmed(cell)).substr(0, kLongestValue);
  if (cell == "NA" || cell == "NaN" || cell == "nan" || cell == "\\N") return "";
  if (role == Role::Email) return tidy_email(cell);
  if (role == Role::Phone) return tidy_phone(cell);
  if (role == Role::BirthDate || role == Role::Date) {
    if (const auto date = read_date(cell, reading.date_order))
      return role == Role::Date ? with_time(date_digits(*date), cell) : date_digits(*date);
  }
  if (role == Role::Number) {
    if (const auto number = read_number<double>(cell)) return fmt::format("{}", *number);
  }
  const bool signs_count = role == Role::Name || role == Role::Text || role == Role::Number;
  std::string folded = signs_count ? fold_keeping_signs(cell) : text::fold_words(cell);
  // Written as a name is, these are names.
  const bool is_real_name = is_name(role) && (cell == "Null" || cell == "Nil");
  if (is_placeholder_text(folded) && !is_real_name) return "";
  if (reading.piece == Piece::Title) return gender_of_title(folded);
  if (reading.piece == Piece::Generation) return generation_of(folded);
  if (reading.piece != Piece::Whole) return name_piece(given_name_first(cell), reading.piece);
  switch (role) {
    case Role::GivenName:
      return name_piece(folded, Piece::Whole);
    case Role::Gender:
      return tidy_gender(std::move(folded));
    case Role::Address:
      return short_address(folded);
    case Role::Postcode:
    case Role::Identifier:
      std::erase(folded, ' ');
      if (is_filler_code(folded)) return "";
      // Spreadsheets drop leading zeros.
      return folded.erase(0, folded.find_first_not_of('0'));
    default:
      return is_filler_code(folded) ? "" : folded;
  }
}

std::optional<text::Date> read_date(std::string_view cell, text::DateOrder order) {
  using namespace std::chrono;
  const auto count = cell.size() == 5 ? read_number<uint16_t>(cell) : std::nullopt;
  if (!count) return text::parse_date(cell, order);
  const year_month_day date = sys_days(1899y / December / 30) + days(*count);
  return text::Date{int{date.year()}, static_cast<int>(unsigned{date.month()}),
                    static_cast<int>(unsigned{date.day()})};
}

std::string tidy_date(std::string_view year, std::string_view month, std::string_view day) {
  const auto part = [](std::string_view cell, int limit) {
    const int number = read_number<int>(without_zero_decimal(table::trimmed(cell))).value_or(0);
    return number > 0 && number < limit ? number : 0;
  };
  const text::Date date{part(year, 9999),
                        text::parse_month(text::fold_letters(month)).value_or(part(month, 99)),
                        part(day, 99)};
  if (date == text::Date{} || date == text::Date{1900, 1, 1}) return "";
  return fmt::format("{:04}{:02}{:02}", date.year, date.month, date.day);
}

bool is_placeholder(std::string_view cell) {
  cell = table::trimmed(cell);
  if (cell.find('@') != std::string_view::npos) return tidy_email(cell).empty();
  const std::string folded = text::fold_words(cell);
  return cell == "NA" || folded == "1900 01 01" || folded == "01 01 1900" ||
         is_placeholder_text(folded) ||
         (count_digits(cell) >= 7 && tidy(cell, Role::Phone).empty());
}

}  // namespace reconciler::match
