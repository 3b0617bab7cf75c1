#include "model/objections.hpp"

#include <algorithm>

#include "model/priors.hpp"
#include "schema/fields.hpp"

namespace reconciler::match {
namespace {

/// A conflict that more of a file's matches show is one of its usual errors.
constexpr double kRareConflict = 0.006;

bool has_role(const std::vector<Field>& fields, Role role) {
  return std::ranges::count(fields, role, &Field::role) > 0;
}

bool are_about_people(const std::vector<Field>& fields) {
  return has_role(fields, Role::GivenName) || has_role(fields, Role::BirthDate);
}

/// People keep who they are when a number changes. For things, the number is often all that tells
/// one from the next.
bool do_numbers_decide(Role role, const std::vector<Field>& fields) {
  if (role == Role::Name || is_name(role)) return true;
  return !are_about_people(fields) && (role == Role::Text || !has_role(fields, Role::Name));
}

/// Phones are handed out in series, so only something else can show that a near one is a slip.
bool do_only_phones_name(const std::vector<Field>& fields) {
  return std::ranges::none_of(fields, [](const Field& field) {
    return is_anchor(field.role) || is_name(field.role) || field.role == Role::Email ||
           field.role == Role::Identifier;
  });
}

/// Whether agreeing in a role says more than strangers with one given name and birth date share.
bool is_support(Role role) {
  return !is_anchor(role) && role != Role::Gender && role != Role::Place;
}

}  // namespace

Objections::Objections(const Parameters& parameters) {
  const bool small = parameters.records < kRecordsToLearnConflicts;
  for (const Field& field : parameters.fields) {
    const auto is_rare = [&](Level level) {
      return std::ranges::all_of(
          field.rates, [&](const Rates& rates) { return rates.match[level] < kRareConflict; });
    };
    auto& effects = effects_.emplace_back();
    if (is_support(field.role)) std::fill_n(effects.begin(), kSimilar, kSupports);
    if (field.role == Role::FamilyName && small) effects[kDifferent] = kNeedsSupport;
    const bool is_code = field.role == Role::Identifier;
    if (is_name_affix(field) || (is_code && is_rare(kDifferent))) effects[kDifferent] = kDecides;
    if (is_code && small && !are_about_people(parameters.fields)) effects[kTypo] = kDecides;
    if (field.role == Role::Phone && small && do_only_phones_name(parameters.fields))
      effects[kTypo] = effects[kTypos] = kDecides;
    for (const Level level : {kOtherDigit, kOtherNumber}) {
      if (do_numbers_decide(field.role, parameters.fields) && is_rare(level))
        effects[level] = kDecides;
    }
  }
}

}  // namespace reconciler::match
