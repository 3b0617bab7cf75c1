#include "model/observer.hpp"

#include <algorithm>

#include "roles/parts/spelling.hpp"

namespace reconciler::match {
namespace {

/// Agreements that cannot hide a difference, as an initial or a nickname can.
constexpr LevelSet kDefinite = {kSame, kTypo, kSounds, kSwapped, kMoved};

/// The level for values that are found in each other's sibling field. A blank there cannot object.
Level crossing(bool one_way, bool other_way, bool has_blank) {
  if (!one_way && !other_way) return kDifferent;
  if (one_way && other_way) return kSwapped;
  return has_blank ? kMoved : kStrayed;
}

/// Differences in a person's name that may be slips.
constexpr LevelSet kSlips = {kTypo, kLookalike, kTypos, kSimilar, kFaint};

}  // namespace

/// Whether each record's email spells the name as that record does. No slip is made twice.
bool Observer::are_spelled_out(RowPair pair, size_t name) const {
  for (size_t email = 0; email < parameters_.fields.size(); ++email) {
    if (parameters_.fields[email].role != Role::Email) continue;
    const auto spells = [&](uint32_t writer, uint32_t named) {
      return records_.value(writer, email).text().find(records_.value(named, name).text()) !=
             std::string_view::npos;
    };
    const auto [a, b] = pair;
    if (spells(a, a) && spells(b, b) && !(spells(a, b) && spells(b, a))) return true;
  }
  return false;
}

/// For a field that is blank in neither record.
inline Observation Observer::compare_cells(RowPair pair, size_t index) const {
  const auto [a, b] = pair;
  const Field& field = parameters_.fields[index];
  const Value &x = records_.value(a, index), &y = records_.value(b, index);
  Level level = compare(x, y, traits_of(field.role), parameters_.nicknames);
  if (kSlips.has(level) && is_name_part(field.role) && are_spelled_out(pair, index))
    level = kOtherForm;
  for (const uint32_t sibling : field.siblings) {
    if (level <= kSwapped) break;
    const Value &beside_x = records_.value(a, sibling), &beside_y = records_.value(b, sibling);
    const Level crossed = crossing(is_strayed(x, beside_y), is_strayed(y, beside_x),
                                   beside_x.hash == 0 || beside_y.hash == 0);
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
    const bool is_identity = traits_of(parameters_.fields[field].role).nature == Nature::Identity;
    const size_t place = is_identity && !kDefinite.has(ranked[0] >> 40) ? filled / 2 : 0;
    const size_t chosen = ranked[place] & UINT8_MAX;
    observations[field] = all[chosen * fields + field];
    if (sources != nullptr) sources[field] = pairs[chosen];
  }
}

}  // namespace reconciler::match
