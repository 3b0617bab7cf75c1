#include "schema/headers.hpp"

#include <array>
#include <string>

#include "reconciler/text/fold.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

struct HeaderSign {
  Role role;
  std::string_view whole;  ///< All of the header's letters.
  std::string_view words;  ///< One of its words.
  std::string_view stems;  ///< Anywhere in its letters.
};

/// The first that fits wins, so "birth_place" is a place and "email_address" no address.
constexpr std::array<HeaderSign, 20> kHeaderSigns = {{
    {Role::Id, "id uid uuid guid recid recordid rowid uniqueid oid idoid rownumber unnamed", "",
     ""},
    {Role::Ignore, "cluster confidence", "", ""},  // What an earlier run added.
    {Role::Email, "", "mail", "email courriel correo"},
    {Role::Phone, "", "tel gsm cell fax handy movil ph", "phone telefo mobil"},
    {Role::Postcode, "pc cp", "zip plz pcode", "postcode postal zipcode postleitzahl"},
    {Role::Place, "st",
     "city town suburb state county country province region place stad gemeente plaats land "
     "ville commune pays lieu ort stadt ciudad pais provincia lugar municipio",
     "birthplace woonplaats geboorteplaats wohnort geburtsort locali"},
    {Role::BirthYear, "by yob year yyyy jaar annee jahr ano", "",
     "birthyear yearofbirth dobyear doby byear birthyr geboortejaar geburtsjahr anneenaiss "
     "anneedenaiss anonac anodenac"},
    {Role::BirthMonth, "bm month mm maand mois monat mes", "",
     "birthmon monthofbirth dobm bmonth geboortemaand geburtsmonat moisnaiss moisdenaiss mesnac "
     "mesdenac"},
    {Role::BirthDay, "bd day dd dag jour tag dia", "",
     "birthday dayofbirth dobd bday geboortedag geburtstag journaiss jourdenaiss dianac diadenac"},
    {Role::BirthDate, "", "dob ddn born geb fnac",
     "birth bdate geboorte gebdat geburt naiss nacim"},
    {Role::Gender, "", "sex sexe sexo genero", "gender geslacht geschlecht"},
    {Role::Identifier, "",
     "ssn rrn bsn nir nif dni nie insz niss nino nhs vat btw isbn ean gtin doi iban siret mpn",
     "socsec socialsec nationalid nationalnum rijksregister passport"},
    {Role::Address, "", "rue calle str",
     "street addr adres straat strasse direccion domicilio anschrift"},
    {Role::MiddleName, "mi mn", "middle mname", "middlename middleinit midname segundonombre"},
    {Role::GivenName, "first fn", "fname given imie",
     "firstn namefirst forename givenn voorna roepnaam prenom vorname primernombre fornamn fornavn "
     "etunimi"},
    {Role::FamilyName, "last ln", "lname family",
     "lastn namelast surname familyn maiden achternaam familienaam nachname familienname "
     "nomdefamille apellido cognome sobrenome nazwisko efternamn efternavn etternavn sukunimi"},
    {Role::Name,
     "company firm business organisation organization bedrijf entreprise firma empresa product",
     "title titel titre titulo", "companyname businessname productname"},
    {Role::FullName, "", "name naam nom nombre nome", "fullname"},

    {Role::Number, "", "age price amount lat lon lng weight height leeftijd prijs prix preis edad",
     "latitude longitude"},
    {Role::Date, "", "dt at", "date datum fecha"},
}};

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

template <class Test>
bool any_word(std::string_view list, Test test) {
  const Words words(list);
  for (size_t i = 0; i < words.size(); ++i) {
    if (test(words[i])) return true;
  }
  return false;
}

}  // namespace

std::optional<Role> role_from_header(std::string_view header) {
  const std::string words = header_words(header);
  const std::string letters = text::fold_letters(header);
  for (const HeaderSign& sign : kHeaderSigns) {
    if (is_among(letters, sign.whole) ||
        any_word(words, [&](auto word) { return is_among(word, sign.words); }) ||
        any_word(sign.stems, [&](auto stem) { return letters.find(stem) != std::string::npos; })) {
      return sign.role;
    }
  }
  return std::nullopt;
}

}  // namespace reconciler::match
