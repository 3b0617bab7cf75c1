#include "column_words.hpp"

#include <algorithm>

#include "reconciler/text/fold.hpp"

namespace reconciler::table {
namespace {

// Folded, with a space on both sides.
constexpr std::string_view kColumnWords =
    " account address affiliation album animal answer area article artist author book brand city "
    "client code col color colour column comment company contact country county customer data date "
    "department description district donor email employee employer entry family field film first "
    "forename fruit gender genus given group guest header id item job key keyword kind label "
    "language last locality location mail manufacturer member model note number organisation "
    "organization owner participant patient person phone place player product province question "
    "region remark role school sex site species state status street student subject supplier tag "
    "taxon team term text title town type user value vendor word "
    "adres bedrijf gemeente klant land leden lid omschrijving persoon plaats soort stad straat "
    "titel woonplaats "
    "adresse commune entreprise membre nom pays personne prenom produit rue societe titre ville "
    "artikel firma hersteller kunde mitglied ort produkt stadt strasse wohnort "
    "apellido cidade citta ciudad cliente cognome direccion empresa nombre nome pais sobrenome "
    "ad etunimi imie isim jmeno meno miasto nazwa nazwisko nev nimi nume prenume prezime prijmeni "
    "soyad sukunimi ονομα επωνυμο город имя название фамилия фио ";

bool is_column_word(std::string_view word) {
  const auto is_listed = [](std::string_view one) {
    return kColumnWords.find(" " + std::string(one) + " ") != std::string_view::npos;
  };
  if (is_listed(word)) return true;
  if (word.ends_with("ies") && is_listed(std::string(word.substr(0, word.size() - 3)) + 'y'))
    return true;
  if (word.ends_with('s')) word.remove_suffix(1);
  const auto ends = [&](std::string_view ending) { return word.ends_with(ending); };
  return is_listed(word) || ends("name") || ends("namen") || ends("naam") || ends("namn") ||
         ends("navn");
}

}  // namespace

bool has_column_word(std::string_view cell) {
  const std::string words = text::fold_words(cell);
  for (size_t start = 0; start < words.size();) {
    const size_t end = std::min(words.find(' ', start), words.size());
    if (is_column_word(std::string_view(words).substr(start, end - start))) return true;
    start = end + 1;
  }
  return false;
}

}  // namespace reconciler::table
