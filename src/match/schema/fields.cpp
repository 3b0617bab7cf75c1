#include "schema/fields.hpp"

#include <algorithm>
#include <numeric>

#include "reconciler/text/fold.hpp"
#include "schema/headers.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

/// Of a very wide table, only this many columns are considered.
constexpr size_t kMostColumns = 4 * kMaxFields;
/// Columns of unknown meaning are taken for one field when they share this much of their values.
constexpr double kLeastOverlap = 0.2;

/// The share of the smaller column's distinct values that the other has too.
double overlap_of(const Spellings& a, const Spellings& b) {
  const auto fold = [](std::string_view text) { return hash_of(text::fold_words(text)); };
  HashCounts in_a;
  for (const auto text : std::span(a.texts).subspan(1)) in_a[fold(text)] = 1;
  size_t shared = 0;
  for (const auto text : std::span(b.texts).subspan(1)) shared += in_a.at(fold(text));
  return static_cast<double>(shared) /
         static_cast<double>(std::min(a.texts.size(), b.texts.size()));
}

/// Whether a role says nothing of what its values mean.
bool is_open(Role role) { return role == Role::Text || role == Role::Number; }

class FieldPlanner {
 public:
  FieldPlanner(const Records& records, std::span<const Spellings> columns,
               std::span<const ColumnRole> roles)
      : records_(records), columns_(columns), roles_(roles), order_(roles.size()) {
    // By name, because the order of JSON's columns depends on the order of its rows.
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::sort(order_, {}, [&](size_t i) { return roles[i].column; });
  }

  std::vector<Field> plan() {
    add_split("birth date", Role::BirthDate, {Role::BirthYear, Role::BirthMonth, Role::BirthDay});
    add_split("coordinates", Role::Coordinates, {Role::Latitude, Role::Longitude});
    for (const size_t column : order_) add_column(column);
    keep_the_most_telling(kMostColumns);
    join_alternatives();
    for (const size_t column : with_role(Role::FullName)) add_full_name(column);
    add_name_affix("title", Piece::Title);
    add_name_affix("generation", Piece::Generation);
    keep_the_most_telling(kMaxFields);
    find_siblings();
    return std::move(fields_);
  }

 private:
  std::vector<size_t> with_role(Role role) const {
    std::vector<size_t> found;
    std::ranges::copy_if(order_, std::back_inserter(found),
                         [&](size_t i) { return roles_[i].role == role; });
    return found;
  }

  const Spellings& column_of(const Reading& reading) const {
    return columns_[records_.require(reading.columns[0])];
  }

  /// Makes one field of each set of columns that has all the parts.
  void add_split(const std::string& name, Role role, std::initializer_list<Role> parts) {
    const auto has_part = [&](size_t set) {
      return std::ranges::all_of(parts, [&](Role part) { return with_role(part).size() > set; });
    };
    for (size_t set = 0; has_part(set); ++set) {
      Reading reading;
      for (const Role part : parts) {
        taken_.push_back(with_role(part)[set]);
        reading.columns.push_back(roles_[taken_.back()].column);
      }
      fields_.push_back({name, role, {std::move(reading)}});
    }
  }

  void add_column(size_t column) {
    auto [name, role] = roles_[column];
    if (role == Role::Id || role == Role::Ignore || role == Role::FullName ||
        std::ranges::count(taken_, column) > 0) {
      return;
    }
    if (traits_of(role).compare == nullptr) role = Role::Text;
    Reading reading{{name}};
    if (is_date(role))
      reading.date_order =
          text::evident_date_order(columns_[column].texts).value_or(reading.date_order);
    fields_.push_back({name, role, {std::move(reading)}});
  }

  /// Where there are columns for its pieces too, a full name only fills their gaps.
  void add_full_name(size_t column) {
    const std::string& name = roles_[column].column;
    const auto add_piece = [&](Role role, Piece piece) {
      const auto field = std::ranges::find(fields_, role, &Field::role);
      if (field != fields_.end()) return field->readings.push_back({{name}, piece});
      fields_.push_back({name + ": " + std::string(name_of(role)), role, {{{name}, piece}}});
    };
    add_piece(Role::GivenName, Piece::Given);
    add_piece(Role::MiddleName, Piece::Middle);
    add_piece(Role::FamilyName, Piece::Family);
  }

  /// Mr and Mrs, or Jr and Sr, tell apart names that are otherwise the same. They stand in a whole
  /// name, in a part of it, or in a column of their own.
  void add_name_affix(const std::string& name, Piece piece) {
    Field field{"name: " + name, Role::Gender};
    for (const size_t column : order_) {
      const auto& [header, role] = roles_[column];
      const bool own_column = (role == Role::Text || role == Role::OtherName) &&
                              has_role(fields_, Role::FamilyName) &&
                              Header(header).names_an_affix();
      if (!own_column && role != Role::GivenName && role != Role::FamilyName &&
          role != Role::FullName)
        continue;
      const Reading reading{{header}, piece};
      const auto has_affix = [&](std::string_view cell) {
        return (own_column || cell.find(' ') != std::string_view::npos) &&
               !tidy(cell, field.role, reading).empty();
      };
      if (std::ranges::any_of(columns_[column].texts, has_affix)) field.readings.push_back(reading);
    }
    if (!field.readings.empty()) fields_.push_back(std::move(field));
  }

  /// Whether both have values, but no record has a value for both.
  bool exclude_each_other(const Field& first, const Field& second) const {
    for (const Reading& one : first.readings) {
      for (const Reading& other : second.readings) {
        const Spellings &a = column_of(one), &b = column_of(other);
        if (a.texts.size() == 1 || b.texts.size() == 1 || occur_together(a, b)) return false;
      }
    }
    return !first.readings.empty() && !second.readings.empty();
  }

  bool share_a_source(const Spellings& a, const Spellings& b) const {
    std::vector<uint8_t> fills(records_.sources().size());
    for (size_t row = 0; row < records_.size(); ++row)
      fills[records_.source(row)] |= (a.of_row[row] != 0 ? 1 : 0) | (b.of_row[row] != 0 ? 2 : 0);
    return std::ranges::count(fills, 3) > 0;
  }

  /// How likely two fields are one under two names; below `kLeastOverlap` they are not.
  double kinship(const Field& a, const Field& b) const {
    const bool same_role =
        (a.role == b.role && !is_open(a.role)) || (is_date(a.role) && is_date(b.role));
    if ((!same_role && !is_open(a.role) && !is_open(b.role)) || !exclude_each_other(a, b)) return 0;
    const Spellings &first = column_of(a.readings[0]), &second = column_of(b.readings[0]);
    const double overlap = overlap_of(first, second);
    // One source's passports and tax numbers are two things, though nobody has given both.
    if (a.role == Role::Identifier && overlap == 0 && share_a_source(first, second)) return 0;
    return overlap + (same_role ? kLeastOverlap : 0);
  }

  /// Makes one field of columns that different sources use for the same thing.
  void join_alternatives() {
    std::vector<std::tuple<double, size_t, size_t>> pairs;
    for (size_t b = 0; b < fields_.size(); ++b) {
      for (size_t a = 0; a < b; ++a) {
        const double likeness = kinship(fields_[a], fields_[b]);
        if (likeness >= kLeastOverlap) pairs.emplace_back(-likeness, a, b);
      }
    }
    std::ranges::sort(pairs);
    for (const auto& [unlikeness, a, b] : pairs) {
      if (!exclude_each_other(fields_[a], fields_[b])) continue;
      if (is_open(fields_[a].role)) fields_[a].role = fields_[b].role;
      std::ranges::move(std::exchange(fields_[b].readings, {}),
                        std::back_inserter(fields_[a].readings));
    }
    std::erase_if(fields_, [](const Field& field) { return field.readings.empty(); });
  }

  /// Values stray between the parts of a name, between two phones, and between a firm's names.
  void find_siblings() {
    constexpr size_t kMostSiblings = 3;
    const auto are_siblings = [&](Role a, Role b) {
      return (is_name_part(a) && is_name_part(b)) || (a == b && traits_of(a).may_stray) ||
             (std::minmax({a, b}) == std::pair(Role::Name, Role::OtherName) &&
              !are_about_people(fields_));
    };
    for (uint32_t a = 0; a < fields_.size(); ++a) {
      for (uint32_t b = 0; b < a; ++b) {
        const bool room =
            std::max(fields_[a].siblings.size(), fields_[b].siblings.size()) < kMostSiblings;
        if (!room || !are_siblings(fields_[a].role, fields_[b].role)) continue;
        fields_[a].siblings.push_back(b);
        fields_[b].siblings.push_back(a);
      }
    }
  }

  /// Known roles go first, then the columns with the most distinct values.
  void keep_the_most_telling(size_t count) {
    if (fields_.size() <= count) return;
    std::ranges::stable_sort(fields_, std::greater(), [&](const Field& field) {
      const size_t distinct = column_of(field.readings[0]).texts.size();
      return std::pair(distinct > 1 && !is_open(field.role), distinct);
    });
    fields_.resize(count);
  }

  const Records& records_;
  std::span<const Spellings> columns_;
  std::span<const ColumnRole> roles_;
  std::vector<size_t> order_;
  std::vector<size_t> taken_;
  std::vector<Field> fields_;
};

}  // namespace

std::vector<Field> plan_fields(const Records& records, std::span<const Spellings> columns,
                               std::span<const ColumnRole> roles) {
  return FieldPlanner(records, columns, roles).plan();
}

}  // namespace reconciler::match
