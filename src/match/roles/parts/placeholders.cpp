#include "roles/parts/placeholders.hpp"

#include "reconciler/match/placeholders.hpp"
#include "reconciler/table/layout.hpp"
#include "reconciler/text/fold.hpp"
#include "support/words.hpp"

namespace reconciler::match {

bool is_placeholder_text(std::string_view folded) {
  static const WordMap kPlaceholders(
      "n a,null,nil,none,unknown,unk,missing,not available,not known,not provided,not applicable,"
      "undefined,tbd,xx,xxx,xxxx,noemail,no email,nomail,noreply,no reply,onbekend,geen,nvt,n v t,"
      "inconnu,inconnue,aucun,neant,unbekannt,keine,k a,desconocido,desconocida,ninguno,sin datos");
  return folded.empty() || kPlaceholders.has(folded);
}

bool is_filler_code(std::string_view code) {
  if (code.size() < 4) return false;
  if (code.size() >= 8 && code[1] == code[0] + 1)
    return std::string_view("01234567890").find(code) != std::string_view::npos;
  return code.find_first_not_of(code[0]) == std::string_view::npos &&
         (code.size() >= 7 || code[0] == '0' || code[0] == '9');
}

std::string tidy_words(std::string_view cell, const Reading& /*reading*/) {
  std::string folded = text::fold_words(cell);
  if (is_placeholder_text(folded) || is_filler_code(folded)) folded.clear();
  return folded;
}

std::string tidy_code(std::string_view cell, const Reading& /*reading*/) {
  std::string code = tidy_words(cell);
  std::erase(code, ' ');
  return is_filler_code(code) ? "" : code.erase(0, code.find_first_not_of('0'));
}

bool is_placeholder(std::string_view cell) {
  cell = table::trimmed(cell);
  if (cell.find('@') != std::string_view::npos)
    return is_placeholder_text(text::fold(cell.substr(0, cell.find('@')), {.letter_case = true}));
  const std::string folded = text::fold_words(cell);
  return cell == "NA" || folded == "1900 01 01" || folded == "01 01 1900" ||
         is_placeholder_text(folded) ||
         (count_digits(cell) >= 7 && tidy(cell, Role::Phone).empty());
}

}  // namespace reconciler::match
