#include "reconciler/merge/guards.hpp"

#include <fmt/ranges.h>

#include "reconciler/merge/tombstone.hpp"
#include "reconciler/text/distance.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::merge {
namespace {

constexpr double kNearSpelling = 0.8;

using Texts = std::vector<std::string>;

struct Traits {
  Texts given_names;
  Texts family_names;
  Texts birth_dates;
  Texts genders;
};

Traits traits_of(const Snapshot& snapshot, const rdf::Term& person) {
  const Profile& profile = snapshot.profile();
  Traits traits;
  const auto add = [](Texts& texts, std::string_view text) {
    if (!select::is_blank(text)) texts.emplace_back(text);
  };
  const auto add_date = [&](const rdf::Quad& quad) {
    if (contains(profile.guards.birth_date, quad.predicate)) {
      add(traits.birth_dates, birth_date_in(quad.object));
    }
  };
  for (const rdf::Quad& quad : snapshot.about(person)) {
    const std::string_view value = quad.object.value();
    if (contains(profile.guards.given_name, quad.predicate)) {
      add(traits.given_names, text::fold_letters(value));
    } else if (contains(profile.guards.family_name, quad.predicate)) {
      add(traits.family_names, text::fold_letters(value));
    } else if (contains(profile.guards.gender, quad.predicate)) {
      add(traits.genders, value);
    } else if (contains(profile.node_links, quad.predicate)) {
      for (const rdf::Quad& of_node : snapshot.about(quad.object)) add_date(of_node);
    } else {
      add_date(quad);
    }
  }
  for (Texts* texts :
       {&traits.given_names, &traits.family_names, &traits.birth_dates, &traits.genders}) {
    sort_unique(*texts);
  }
  return traits;
}

bool same_text(const std::string& a, const std::string& b) { return a == b; }
bool near_spelling(const std::string& a, const std::string& b) {
  return a == b || text::indel_similarity(a, b) >= kNearSpelling;
}
bool same_start(const std::string& a, const std::string& b) {
  return a.starts_with(b) || b.starts_with(a);
}
bool near_or_short(const std::string& a, const std::string& b) {
  return same_start(a, b) || near_spelling(a, b);
}

using Likeness = bool (*)(const std::string&, const std::string&);

bool agree(const Texts& a, const Texts& b, Likeness alike) {
  return std::find_first_of(a.begin(), a.end(), b.begin(), b.end(), alike) != a.end();
}

struct Comparison {
  std::vector<std::string_view> differences;
  bool same_family = false;
};

Comparison compare(const Traits& a, const Traits& b) {
  const bool swapped = agree(a.given_names, b.family_names, near_spelling) &&
                       agree(a.family_names, b.given_names, near_spelling);
  const Texts& given = swapped ? b.family_names : b.given_names;
  const Texts& family = swapped ? b.given_names : b.family_names;
  Comparison result{.same_family = agree(a.family_names, family, near_spelling)};
  const auto check = [&](std::string_view trait, const Texts& x, const Texts& y, Likeness alike) {
    if (!x.empty() && !y.empty() && !agree(x, y, alike)) result.differences.push_back(trait);
  };
  check("given name", a.given_names, given, near_or_short);
  check("family name", a.family_names, family, near_spelling);
  check("birth date", a.birth_dates, b.birth_dates, same_start);
  check("gender", a.genders, b.genders, same_text);
  return result;
}

std::vector<Comparison> compare_pairs(const Snapshot& snapshot, const rdf::Terms& members) {
  std::vector<Traits> earlier;
  std::vector<Comparison> pairs;
  for (const rdf::Term& member : members) {
    Traits traits = traits_of(snapshot, member);
    for (const Traits& other : earlier) pairs.push_back(compare(other, traits));
    earlier.push_back(std::move(traits));
  }
  return pairs;
}

/// Whether the key looks like a mistyped national number that all members really share.
bool is_convincing(const Snapshot& snapshot, const Group& group) {
  if (group.key.size() != 11 || group.key.find_first_not_of("0123456789") != std::string::npos) {
    return false;
  }
  const auto pairs = compare_pairs(snapshot, group.members);
  return std::all_of(pairs.begin(), pairs.end(), [](const Comparison& pair) {
    return pair.same_family && pair.differences.empty();
  });
}

std::optional<Hold> reason_to_doubt(const Snapshot& snapshot, const rdf::Terms& members,
                                    size_t most_keys) {
  if (count_valid_keys(snapshot, members) > most_keys) {
    return Hold{"several-keys", "The members have more than one valid key between them."};
  }
  for (const Comparison& pair : compare_pairs(snapshot, members)) {
    if (pair.differences.size() >= 2) {
      return Hold{"strangers",
                  fmt::format("Two members differ in: {}.", fmt::join(pair.differences, ", "))};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Hold> reason_to_hold_late(const Snapshot& snapshot, const rdf::Terms& members) {
  // A master may have several keys, such as a BIS number and its successor, once that was accepted.
  const size_t own_keys = count_valid_keys(snapshot, {members.front()});
  return reason_to_doubt(snapshot, members, std::max<size_t>(own_keys, 1));
}

std::optional<Hold> reason_to_hold(const Snapshot& snapshot, const Group& group) {
  const Profile& profile = snapshot.profile();
  if (group.members.size() > profile.largest_group) {
    return Hold{"too-large", fmt::format("{} persons share this key, and the limit is {}.",
                                         group.members.size(), profile.largest_group)};
  }
  if (std::ranges::all_of(group.members,
                          [&](const auto& it) { return is_tombstoned(snapshot, it); })) {
    return Hold{"tombstoned", "Every member has a tombstone, so none can be the master."};
  }
  if (auto doubt = reason_to_doubt(snapshot, group.members, 1)) return doubt;
  if (!is_valid(group.key, profile.check) && !is_convincing(snapshot, group)) {
    return Hold{"unchecked-key",
                "The key is not a valid national number. For other kinds of key, set key_check = "
                "\"none\" in [profile]."};
  }
  return std::nullopt;
}

}  // namespace reconciler::merge
