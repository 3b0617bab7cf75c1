#include "reconciler/merge/guards.hpp"

#include <fmt/ranges.h>

#include "likeness.hpp"
#include "reconciler/merge/tombstone.hpp"
#include "reconciler/rdf/vocabulary.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::merge {
namespace {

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
bool near_or_short(const std::string& a, const std::string& b) {
  return same_start(a, b) || near_spelling(a, b);
}

using Likeness = bool (*)(const std::string&, const std::string&);

bool agree(const Texts& a, const Texts& b, Likeness alike) {
  return std::find_first_of(a.begin(), a.end(), b.begin(), b.end(), alike) != a.end();
}

struct Comparison {
  std::vector<std::string> differences;
  bool same_family = false;
  bool is_decisive = false;          ///< Whether one difference is enough.
  std::pair<size_t, size_t> places;  ///< Among the members.
};

Comparison compare(const Traits& a, const Traits& b) {
  const bool swapped = agree(a.given_names, b.family_names, near_spelling) &&
                       agree(a.family_names, b.given_names, near_spelling);
  const Texts& given = swapped ? b.family_names : b.given_names;
  const Texts& family = swapped ? b.given_names : b.family_names;
  Comparison result{.same_family = agree(a.family_names, family, near_spelling)};
  const auto check = [&](std::string_view trait, const Texts& x, const Texts& y, Likeness alike) {
    if (!x.empty() && !y.empty() && !agree(x, y, alike)) result.differences.emplace_back(trait);
  };
  check("given name", a.given_names, given, near_or_short);
  check("family name", a.family_names, family, near_spelling);
  check("birth date", a.birth_dates, b.birth_dates, same_start);
  check("gender", a.genders, b.genders, same_text);
  return result;
}

/// The profile's further guards; or, where it says nothing of these members, all that they have.
rdf::Terms other_traits(const Snapshot& snapshot, const rdf::Terms& members) {
  const Profile& profile = snapshot.profile();
  if (is_described_by_profile(snapshot, members)) return profile.guards.others;
  rdf::Terms unrevealing = {rdf::kType, rdf::kSameAs, profile.identity, profile.modified};
  // Keys are compared by their scheme, but in another class this is a property like any other.
  const bool are_keyed = snapshot.has_type(members.front());
  std::ranges::copy_if(profile.key_path, std::back_inserter(unrevealing),
                       [&](const auto& step) { return are_keyed || profile.links_node(step); });
  rdf::Terms predicates;
  for (const rdf::Term& member : members) {
    for (const rdf::Quad& quad : snapshot.about(member)) {
      if (!contains(unrevealing, quad.predicate) &&
          !contains(profile.single_valued, quad.predicate)) {
        predicates.push_back(quad.predicate);
      }
    }
  }
  sort_unique(predicates);
  return predicates;
}

std::vector<Comparison> compare_pairs(const Snapshot& snapshot, const rdf::Terms& members) {
  const rdf::Terms others = other_traits(snapshot, members);
  std::vector<Traits> traits;
  std::vector<Comparison> pairs;
  for (const rdf::Term& member : members) {
    traits.push_back(traits_of(snapshot, member));
    for (size_t earlier = 0; earlier + 1 < traits.size(); ++earlier) {
      Comparison& pair = pairs.emplace_back(compare(traits[earlier], traits.back()));
      pair.places = {earlier, traits.size() - 1};
      const Contrast rest = contrast(snapshot, members[earlier], member, others);
      std::ranges::copy(rest.differences, std::back_inserter(pair.differences));
      pair.is_decisive = rest.differs_in_name ||
                         (!rest.differences.empty() && rest.agreements == 0 && !pair.same_family);
    }
  }
  return pairs;
}

/// Whether the key looks like a mistyped one that all members really share.
bool is_convincing(const Snapshot& snapshot, const Group& group) {
  if (!snapshot.profile().scheme->looks_mistyped(group.key)) return false;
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
    if (pair.differences.size() >= 2 || pair.is_decisive) {
      return Hold{"strangers",
                  fmt::format("{} and {} differ in: {}.", rdf::text_of(members[pair.places.first]),
                              rdf::text_of(members[pair.places.second]),
                              fmt::join(pair.differences, ", "))};
    }
  }
  return std::nullopt;
}

/// Without a class, it takes an `owl:sameAs` or a property in common to belong with the others.
std::optional<Hold> reason_to_doubt_classless(const Snapshot& snapshot, const rdf::Term& member,
                                              const rdf::Terms& members) {
  if (member == members.front() || !snapshot.types_of(member).empty()) return std::nullopt;
  const rdf::Quads& masters = snapshot.about(members.front());
  bool belongs = false;
  for (const rdf::Quad& quad : snapshot.about(member)) {
    if (quad.predicate == rdf::kSameAs && !contains(members, quad.object)) {
      return Hold{"several-successors",
                  fmt::format("{} is also said to be the same as {}.", rdf::text_of(member),
                              rdf::text_of(quad.object))};
    }
    belongs |= quad.predicate == rdf::kSameAs ||
               std::ranges::count(masters, quad.predicate, &rdf::Quad::predicate) > 0;
  }
  if (belongs) return std::nullopt;
  return Hold{"undescribed", fmt::format("Nothing is said about {} that compares with the master.",
                                         rdf::text_of(member))};
}

}  // namespace

bool is_described_by_profile(const Snapshot& snapshot, const rdf::Terms& members) {
  return !snapshot.profile().fields.empty() &&
         std::ranges::any_of(members, [&](const auto& it) { return snapshot.has_type(it); });
}

std::optional<Hold> reason_to_refuse_named(const Snapshot& snapshot, const rdf::Terms& members) {
  const rdf::Term& master = members.front();
  for (const rdf::Term& member : members) {
    if (snapshot.about(member).empty() && snapshot.toward(member).empty()) {
      return Hold{"unknown",
                  fmt::format("No graph that is read mentions {}.", rdf::text_of(member))};
    }
    rdf::Terms successors;
    for (const rdf::Quad& quad : snapshot.about(member)) {
      if (quad.predicate == rdf::kSameAs) successors.push_back(quad.object);
    }
    const bool joins_them =
        member != master && std::ranges::find_first_of(successors, members) != successors.end();
    if (!successors.empty() && !joins_them && !is_described(snapshot, member)) {
      return Hold{"retired", fmt::format("{} has been merged into {}; name that instead.",
                                         rdf::text_of(member), rdf::text_of(successors.front()))};
    }
  }
  if (is_tombstoned(snapshot, master))
    return Hold{"tombstoned", "The master has a tombstone; keep another member."};
  if (!is_described(snapshot, master))
    return Hold{"unknown", fmt::format("Nothing is said about {}.", rdf::text_of(master))};
  return std::nullopt;
}

std::optional<Hold> reason_to_confirm_named(const Snapshot& snapshot, const rdf::Terms& members) {
  if (members.size() > snapshot.profile().largest_group) {
    return Hold{"too-large", fmt::format("It has {} members, and the limit is {}.", members.size(),
                                         snapshot.profile().largest_group)};
  }
  const rdf::Terms types = snapshot.types_of(members.front());
  for (const rdf::Term& member : members) {
    if (auto doubt = reason_to_doubt_classless(snapshot, member, members)) return doubt;
    const rdf::Terms own = snapshot.types_of(member);
    if (own.empty() || std::ranges::find_first_of(own, types) != own.end()) continue;
    return Hold{"different-classes", fmt::format("{} is a {}, and the master is not.",
                                                 rdf::text_of(member), rdf::text_of(own.front()))};
  }
  return reason_to_hold_late(snapshot, members);
}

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
  if (!profile.scheme->is_valid(group.key) && !is_convincing(snapshot, group)) {
    return Hold{
        "unchecked-key",
        fmt::format(
            "The key is not a valid {}. For other kinds of key, change the profile's key_check.",
            profile.scheme->facts.noun)};
  }
  return std::nullopt;
}

}  // namespace reconciler::merge
