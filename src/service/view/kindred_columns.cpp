#include "kindred_columns.hpp"

#include "catalog.hpp"
#include "reconciler/match/matcher.hpp"
#include "reconciler/match/placeholders.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::service::view {
namespace {

using match::Role;

/// Columns whose roles do not tell must share this many values, and this share of the fewer.
constexpr size_t kFewestShared = 3;
constexpr double kLeastShare = 0.5;
/// Shorter numbers, such as counts and customer numbers, meet by accident.
constexpr size_t kShortestTellingNumber = 8;

/// What is known of a column's meaning.
struct Meaning {
  std::string name;
  Role role = Role::Text;
  std::string_view aspect;  ///< What its header adds to the role.
  std::set<std::string> values;
};

/// The roles put a town with a country, and a mobile with a fax. Earlier entries go first.
std::string_view aspect_of(std::string_view column) {
  static const std::vector<std::pair<std::string_view, std::string_view>> kAspects = {
      {"birth", "birth born maiden geboorte naissance geburt nacimiento"},
      {"work", "work office business company employer werk bureau"},
      {"shipping", "shipping delivery lever livraison liefer"},
      {"former", "former previous vorig ancien"},
      {"fax", "fax"},
      {"town", "city town gemeente stad plaats ville commune localit stadt wohnort ciudad munici"},
      {"region", "state provinc region county bundesland"},
      {"country", "country land pays pais"}};
  const std::string header = text::fold_letters(column);
  const auto is_in_header = [&](std::string_view stem) { return header.find(stem) != header.npos; };
  for (const auto& [aspect, stems] : kAspects) {
    if (std::ranges::any_of(search::words_in(stems), is_in_header)) return aspect;
  }
  return {};
}

bool is_birth(Role role) {
  using enum Role;
  return role == BirthDate || role == BirthYear || role == BirthMonth || role == BirthDay;
}

/// Whether a person has just one such thing, so that two columns for it are one.
bool is_telling(const Meaning& meaning) {
  using enum Role;
  if (meaning.role == Place) return !meaning.aspect.empty();
  const std::array vague = {Id, Ignore, Date, Identifier, Number, Text, OtherName};
  return std::ranges::count(vague, meaning.role) == 0;
}

std::vector<Meaning> meanings_in(const match::Records& records, const match::Settings& settings,
                                 const std::vector<std::string>& names) {
  const auto roles = match::infer_roles(records, settings);
  std::vector<Meaning> meanings;
  for (const std::string& name : names) {
    Meaning& meaning = meanings.emplace_back(Meaning{name});
    const auto column = records.find(name);
    if (!column) continue;
    meaning.role = roles[*column].role;
    if (!is_birth(meaning.role)) meaning.aspect = aspect_of(name);
    for (size_t row = 0; row < records.size(); ++row) {
      std::string value = text::fold_words(records.cell(row, *column));
      const bool is_number = value.find_first_not_of("0123456789 ") == std::string::npos;
      if (is_number && value.size() < kShortestTellingNumber) continue;
      if (!match::is_placeholder(value)) meaning.values.insert(std::move(value));
    }
  }
  return meanings;
}

/// 0 if nothing says that they are the same. The share of common values breaks ties.
double kinship_of(const Meaning& a, const Meaning& b) {
  if (table::find_column_loosely({&a.name, 1}, b.name)) return 3;
  const auto shared = static_cast<size_t>(
      std::ranges::count_if(a.values, [&](const auto& it) { return b.values.contains(it); }));
  const size_t fewer = std::max<size_t>(std::min(a.values.size(), b.values.size()), 1);
  const double share = static_cast<double>(shared) / static_cast<double>(fewer);
  if (a.role == b.role && a.aspect == b.aspect && is_telling(a)) return 1 + share;
  const auto may_tell = [](const Meaning& it) {
    // Any two columns of dates or of quantities have values in common.
    return it.role != Role::Id && it.role != Role::Ignore && it.role != Role::Date &&
           it.role != Role::Number && it.role != Role::Age && it.role != Role::Year;
  };
  const auto is_unknown = [](const Meaning& it) { return it.role == Role::Text; };
  const auto is_plain = [](const Meaning& it) { return it.aspect.empty() || it.aspect == "town"; };
  const bool fit = may_tell(a) && may_tell(b) &&
                   (a.role == b.role || is_unknown(a) || is_unknown(b)) &&
                   (a.aspect == b.aspect || (is_plain(a) && is_plain(b)));
  return fit && shared >= kFewestShared && share >= kLeastShare ? share : 0;
}

}  // namespace

std::map<std::string, std::string> find_kindred_columns(state::ViewFile& file,
                                                        const match::Settings& settings,
                                                        const Posted& posted,
                                                        const std::vector<std::string>& columns,
                                                        const std::vector<std::string>& fields) {
  const Batch stored([&](const auto& visit) { file.sources.sample(kSampleRows, visit); });
  const auto theirs = meanings_in(posted.sample(), settings, columns);
  const auto ours = meanings_in(stored.records(), settings, fields);
  std::vector<std::vector<double>> kinships;
  for (const Meaning& column : theirs) {
    auto& row = kinships.emplace_back();
    for (const Meaning& field : ours) row.push_back(kinship_of(column, field));
  }
  // A column and a field belong together if each has no other that comes up to it.
  std::map<std::string, std::string> kin;
  for (size_t column = 0; column < theirs.size(); ++column) {
    const auto& row = kinships[column];
    const size_t field = std::ranges::max_element(row) - row.begin();
    const auto rivals = [&](const auto& other) { return other[field] >= row[field]; };
    if (row[field] > 0 && std::ranges::count(row, row[field]) == 1 &&
        std::ranges::count_if(kinships, rivals) == 1) {
      kin[theirs[column].name] = ours[field].name;
    }
  }
  return kin;
}

}  // namespace reconciler::service::view
