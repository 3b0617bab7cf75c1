#include "fields.hpp"

#include <algorithm>
#include <numeric>

#include "inference.hpp"

namespace reconciler::match {
namespace {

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
    add_split_dates();
    for (const size_t column : order_) add_column(column);
    for (const size_t column : with_role(Role::FullName)) add_full_name(column);
    keep_the_most_telling();
    return std::move(fields_);
  }

 private:
  std::vector<size_t> with_role(Role role) const {
    std::vector<size_t> found;
    std::ranges::copy_if(order_, std::back_inserter(found),
                         [&](size_t i) { return roles_[i].role == role; });
    return found;
  }

  void add_split_dates() {
    const auto years = with_role(Role::BirthYear), months = with_role(Role::BirthMonth),
               days = with_role(Role::BirthDay);
    for (size_t i = 0; i < std::min({years.size(), months.size(), days.size()}); ++i) {
      add("birth date", Role::BirthDate,
          {{roles_[years[i]].column, roles_[months[i]].column, roles_[days[i]].column}});
      taken_.insert(taken_.end(), {years[i], months[i], days[i]});
    }
  }

  void add_column(size_t column) {
    auto [name, role] = roles_[column];
    if (role == Role::Id || role == Role::Ignore || role == Role::FullName ||
        std::ranges::count(taken_, column) > 0) {
      return;
    }
    if (role == Role::BirthYear || role == Role::BirthMonth || role == Role::BirthDay) {
      role = Role::Text;
    }
    Reading reading{{name}};
    if (is_date(role)) reading.date_order = infer_date_order(columns_[column]);
    add(name, role, std::move(reading));
  }

  /// Where there are columns for its pieces too, a full name only fills their gaps.
  void add_full_name(size_t column) {
    const std::string& name = roles_[column].column;
    const auto add_piece = [&](Role role, Piece piece) {
      const auto field = std::ranges::find(fields_, role, &Field::role);
      if (field != fields_.end()) return field->readings.push_back({{name}, piece});
      add(name + ": " + std::string(name_of(role)), role, {{name}, piece});
    };
    add_piece(Role::GivenName, Piece::Given);
    add_piece(Role::MiddleName, Piece::Middle);
    add_piece(Role::FamilyName, Piece::Family);
  }

  void add(std::string name, Role role, Reading reading) {
    for (Field& field : fields_) {
      const bool alike = field.role == role && role != Role::Text && role != Role::Number;
      if (alike && std::ranges::none_of(field.readings, [&](const Reading& other) {
            return occur_together(reading.columns[0], other.columns[0]);
          })) {
        return field.readings.push_back(std::move(reading));
      }
    }
    fields_.push_back({.name = std::move(name), .role = role, .readings = {std::move(reading)}});
  }

  bool occur_together(const std::string& first, const std::string& second) const {
    const Spellings &a = columns_[records_.require(first)], &b = columns_[records_.require(second)];
    if (a.texts.size() == 1 || b.texts.size() == 1) return true;  // An empty column shows nothing.
    for (size_t row = 0; row < records_.size(); ++row) {
      if (a.of_row[row] != 0 && b.of_row[row] != 0) return true;
    }
    return false;
  }

  /// Known roles go first, then the columns with the most distinct values.
  void keep_the_most_telling() {
    if (fields_.size() <= kMaxFields) return;
    std::ranges::stable_sort(fields_, std::greater(), [&](const Field& field) {
      const size_t distinct = columns_[records_.require(field.readings[0].columns[0])].texts.size();
      return std::pair(distinct > 1 && field.role != Role::Text && field.role != Role::Number,
                       distinct);
    });
    fields_.resize(kMaxFields);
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
