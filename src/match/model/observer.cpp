#include "model/observer.hpp"

#include <algorithm>

#include "roles/parts/spelling.hpp"
#include "roles/parts/wording.hpp"

namespace reconciler::match {
namespace {

/// As an initial or a nickname may, and a thing's name that lacks a word.
bool may_hide_a_difference(size_t level, Role role) {
  constexpr LevelSet kDefinite = {kSame, kTypo, kSounds, kSwapped, kMoved};
  constexpr LevelSet kShortened = {kVariant, kInitial, kContained};
  return role == Role::Name ? !kDefinite.has(level) : kShortened.has(level);
}

/// The level for values that are found in each other's sibling field. A blank there cannot object.
Level crossing(bool one_way, bool other_way, bool has_blank) {
  if (!one_way && !other_way) return kDifferent;
  if (one_way && other_way) return kSwapped;
  return has_blank ? kMoved : kStrayed;
}

bool is_initial(const Value& letter, const Value& name) {
  return letter.size == 1 && letter.data[0] == name.data[0];
}

/// Differences in a person's name that may be slips.
constexpr LevelSet kSlips = {kTypo, kLookalike, kTypos, kSimilar, kFaint};

}  // namespace

Observer::Observer(const Parameters& parameters, const Encoded& records)
    : parameters_(parameters), records_(records) {
  for (size_t field = 0; field < parameters.fields.size(); ++field) {
    const Role role = parameters.fields[field].role;
    if (role == Role::OtherName || role == Role::Place) context_.push_back(field);
  }
}

Level Observer::compare_names(RowPair pair, size_t name) const {
  std::array<std::string_view, kMaxFields> first, second;
  for (size_t i = 0; i < context_.size(); ++i) {
    first[i] = records_.value(pair.first, context_[i]).text();
    second[i] = records_.value(pair.second, context_[i]).text();
  }
  return compare_in_context(records_.value(pair.first, name), records_.value(pair.second, name),
                            {first.data(), context_.size()}, {second.data(), context_.size()});
}

/// What the emails say of two names that are near. No slip is made twice, so if each spells its own
/// record's name they are two; and a name that its own email spells the other way is a slip.
Level Observer::as_emails_spell(RowPair pair, size_t name, Level level) const {
  for (size_t email = 0; email < parameters_.fields.size(); ++email) {
    if (parameters_.fields[email].role != Role::Email) continue;
    const auto spells = [&](uint32_t writer, uint32_t named) {
      return records_.value(writer, email).text().find(records_.value(named, name).text()) !=
             std::string_view::npos;
    };
    const auto [a, b] = pair;
    if (spells(a, a) && spells(b, b) && !(spells(a, b) && spells(b, a))) return kOtherForm;
    const auto is_corrected = [&](uint32_t writer, uint32_t other) {
      return !records_.value(writer, name).has_nicknames && spells(writer, other) &&
             !spells(writer, writer);
    };
    if (is_corrected(a, b) || is_corrected(b, a)) return kTypo;
  }
  return level;
}

/// For a field that is blank in neither record.
inline Observation Observer::compare_cells(RowPair pair, size_t index) const {
  const auto [a, b] = pair;
  const Field& field = parameters_.fields[index];
  const Value &x = records_.value(a, index), &y = records_.value(b, index);
  const bool has_context =
      field.role == Role::Name && !context_.empty() && !x.is_list && !y.is_list;
  Level level = has_context ? compare_names(pair, index)
                            : compare(x, y, traits_of(field.role), parameters_.nicknames);
  if (kSlips.has(level) && is_name_part(field.role)) level = as_emails_spell(pair, index, level);
  for (const uint32_t sibling : field.siblings) {
    if (level <= kSwapped) break;
    const Value &beside_x = records_.value(a, sibling), &beside_y = records_.value(b, sibling);
    const bool has_blank = beside_x.hash == 0 || beside_y.hash == 0;
    bool one_way = is_strayed(x, beside_y), other_way = is_strayed(y, beside_x);
    // Once one name has crossed, a nickname, an initial or a slip will do for the other.
    if (one_way != other_way && !has_blank && is_name_part(field.role)) {
      const Level rest = one_way ? compare(y, beside_x, kGivenNameRole, parameters_.nicknames)
                                 : compare(x, beside_y, kGivenNameRole, parameters_.nicknames);
      if (rest <= kInitial || rest == kTypos) one_way = other_way = true;
    }
    Level crossed = crossing(one_way, other_way, has_blank);
    // Some go by their middle name, of which other records have the initial.
    if (field.role == Role::GivenName && has_blank &&
        (is_initial(beside_y, x) || is_initial(beside_x, y)))
      crossed = std::min(crossed, kStrayed);
    // The other field has counted that already.
    if (crossed != kStrayed || field.role != Role::FamilyName) level = std::min(level, crossed);
  }
  const uint32_t holders = std::max(x.count, y.count);
  return {level, holders - std::min(holders, level == kSame ? 2U : 1U)};
}

/// Each step asks memory for what the next needs, for all pairs at once.
void Observer::observe_field(std::span<const RowPair> pairs, size_t field,
                             Observation* observations) const {
  const auto observation = [&](size_t i) -> Observation& {
    return observations[i * records_.field_count() + field];
  };
  // Blank, equal and unequal cells come in no order, so they are told apart without a branch.
  std::array<uint16_t, kPairsAtOnce + 1> equal, unequal;
  size_t equal_count = 0, unequal_count = 0;
  for (size_t i = 0; i < pairs.size(); ++i) {
    const uint32_t x = records_.cells(pairs[i].first)[field];
    const uint32_t y = records_.cells(pairs[i].second)[field];
    const size_t filled = std::min(x, y) != 0, same = x == y;
    observation(i) = {};
    equal[equal_count] = unequal[unequal_count] = i;
    equal_count += filled & same;
    unequal_count += filled & ~same;
  }
  const auto agreements = records_.agreements(field);
  for (const size_t i : std::span(equal.data(), equal_count))
    observation(i) = agreements[records_.cells(pairs[i].first)[field]];

  const std::span rest(unequal.data(), unequal_count);
  for (const size_t i : rest) {
    prefetch(&records_.value(pairs[i].first, field));
    prefetch(&records_.value(pairs[i].second, field));
  }
  for (const size_t i : rest) {
    records_.value(pairs[i].first, field).prefetch_text();
    records_.value(pairs[i].second, field).prefetch_text();
    for (const uint32_t sibling : parameters_.fields[field].siblings) {
      prefetch(&records_.value(pairs[i].first, sibling));
      prefetch(&records_.value(pairs[i].second, sibling));
    }
  }
  for (const size_t i : rest) observation(i) = compare_cells(pairs[i], field);

  // Beside "Jr", a blank says something.
  for (size_t i = 0; is_generation(parameters_.fields[field]) && i < pairs.size(); ++i) {
    const auto [blank, filled] = std::minmax({records_.value(pairs[i].first, field).text(),
                                              records_.value(pairs[i].second, field).text()});
    if (blank.empty() && !filled.empty() && filled != "sr") observation(i) = {kFaint};
  }
}

void Observer::observe(std::span<const RowPair> pairs, Observation* observations) const {
  for (size_t start = 0; start < pairs.size(); start += kPairsAtOnce) {
    const auto some = pairs.subspan(start, std::min(kPairsAtOnce, pairs.size() - start));
    for (const auto& [first, second] : some) {
      records_.prefetch_cells(first);
      records_.prefetch_cells(second);
    }
    for (size_t field = 0; field < records_.field_count(); ++field)
      observe_field(some, field, observations + start * records_.field_count());
  }
}

void Observer::observe(Group a, Group b, Observation* observations, RowPair* sources) const {
  constexpr size_t kMostPairs = kMostOfGroup * kMostOfGroup;
  a = a.first(std::min(a.size(), kMostOfGroup));
  b = b.first(std::min(b.size(), kMostOfGroup));
  std::array<RowPair, kMostPairs> pairs;
  size_t count = 0;
  for (const uint32_t first : a) {
    for (const uint32_t second : b) pairs[count++] = {first, second};
  }
  const size_t fields = records_.field_count();
  std::vector<Observation> all(count * fields);
  observe(std::span(pairs).first(count), all.data());
  for (size_t field = 0; field < fields; ++field) {
    std::array<uint64_t, kMostPairs> ranked;  // By level, then by rarity.
    size_t filled = 0;
    for (size_t i = 0; i < count; ++i) {
      const Observation seen = all[i * fields + field];
      ranked[i] = uint64_t{seen.level} << 40 | uint64_t{seen.others} << 8 | i;
      filled += seen.level != kMissing;
    }
    std::sort(ranked.begin(), ranked.begin() + count);
    const Role role = parameters_.fields[field].role;
    const bool is_identity = traits_of(role).nature == Nature::Identity;
    size_t place = is_identity && filled > 0 ? (filled - 1) / kMostOfGroup : 0;
    if (is_identity && may_hide_a_difference(ranked[place] >> 40, role)) place = filled / 2;
    const size_t chosen = ranked[place] & UINT8_MAX;
    observations[field] = all[chosen * fields + field];
    if (sources != nullptr) sources[field] = pairs[chosen];
  }
}

}  // namespace reconciler::match
