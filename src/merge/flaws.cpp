#include "reconciler/merge/flaws.hpp"

#include <fmt/format.h>

#include <set>

#include "fields.hpp"
#include "reconciler/merge/tombstone.hpp"
#include "reconciler/rdf/vocabulary.hpp"

namespace reconciler::merge {
namespace {

rdf::Quads with_predicates(rdf::Quads quads, const rdf::Terms& predicates) {
  std::erase_if(quads,
                [&](const rdf::Quad& quad) { return !contains(predicates, quad.predicate); });
  std::ranges::sort(quads);
  return quads;
}

/// The statements that share their graph and language with another.
rdf::Quads rivals_among(rdf::Quads quads) {
  const auto slot = [](const rdf::Quad& quad) {
    const bool is_tagged = quad.object.kind() == rdf::Term::Kind::Tagged;
    return std::pair(quad.graph, std::string(is_tagged ? quad.object.annotation() : ""));
  };
  std::map<std::pair<rdf::Term, std::string>, int> counts;
  for (const rdf::Quad& quad : quads) ++counts[slot(quad)];
  std::erase_if(quads, [&](const rdf::Quad& quad) { return counts[slot(quad)] < 2; });
  return quads;
}

/// What the rules would choose if each value were a record's.
rdf::Quad proposed_among(const Snapshot& snapshot, const rdf::Quads& rivals) {
  const Record record{rivals.front().subject, rivals.front().graph};
  const rdf::Term& field = rivals.front().predicate;
  Offers offers;
  for (const rdf::Quad& quad : rivals) offers.push_back({&record, {quad.object}});
  const rdf::Terms best = snapshot.profile().links_node(field)
                              ? select_node(snapshot, field, offers, {record.graph})
                              : select_values(snapshot.profile(), field, offers);
  return *std::ranges::find(rivals, best.front(), &rdf::Quad::object);
}

/// From the living successor back to the alias; or the alias alone, since merges by hand also leave
/// forks, rings and dead ends.
rdf::Terms line_of_succession(const Snapshot& snapshot, const rdf::Term& alias) {
  rdf::Terms line = {alias};
  while (!is_described(snapshot, line.front())) {
    rdf::Terms next;
    for (const rdf::Quad& quad : with_predicates(snapshot.about(line.front()), {rdf::kSameAs}))
      next.push_back(quad.object);
    sort_unique(next);
    if (next.size() != 1 || contains(line, next.front()) || !snapshot.knows(next.front()))
      return {alias};
    line.insert(line.begin(), next.front());
  }
  return is_tombstoned(snapshot, line.front()) ? rdf::Terms{alias} : line;
}

}  // namespace

rdf::Terms expected_once(const Profile& profile) {
  rdf::Terms predicates = {profile.identity, profile.modified};
  for (const rdf::Terms* some : {&profile.fields, &profile.node_links, &profile.single_valued}) {
    std::ranges::copy_if(*some, std::back_inserter(predicates), [&](const rdf::Term& field) {
      return profile.strategy_for(field) != select::Selector::Distinct;
    });
  }
  sort_unique(predicates);
  return predicates;
}

void find_several_values(const Snapshot& snapshot, const rdf::Term& resource, Flaws& flaws) {
  if (is_tombstoned(snapshot, resource)) return;
  const Profile& profile = snapshot.profile();
  for (const rdf::Term& predicate :
       snapshot.has_type(resource) ? expected_once(profile) : profile.node_values) {
    const rdf::Quads rivals = rivals_among(with_predicates(snapshot.about(resource), {predicate}));
    if (rivals.empty()) continue;
    Plan shown{.key = main_key_of(snapshot, {resource}), .members = {resource}, .records = rivals};
    shown.chosen = {proposed_among(snapshot, rivals)};
    for (const rdf::Quad& rival : rivals) {
      if (!profile.links_node(predicate)) continue;
      std::ranges::copy(with_predicates(snapshot.about(rival.object), profile.node_values),
                        std::back_inserter(shown.records));
    }
    flaws.push_back(
        {{std::string(kSeveralValues),
          fmt::format("One graph gives several values for {}.", rdf::text_of(predicate))},
         std::move(shown)});
  }
}

void find_retired_links(const Snapshot& snapshot, const rdf::Term& alias, Flaws& flaws) {
  const rdf::Quads successions = with_predicates(snapshot.about(alias), {rdf::kSameAs});
  rdf::Quads links = snapshot.toward(alias);
  std::erase_if(links, [](const rdf::Quad& link) { return link.predicate == rdf::kSameAs; });
  if (successions.empty() || links.empty() || is_described(snapshot, alias)) return;
  rdf::Terms members = line_of_succession(snapshot, alias);
  std::string message =
      fmt::format("{} has only owl:sameAs, but is still linked to.", rdf::text_of(alias));
  std::ranges::sort(links);
  if (members.size() == 1) {
    message += " That leads to several resources, or to none that is here.";
    links.insert(links.end(), successions.begin(), successions.end());
  }
  flaws.push_back({{std::string(kRetiredLink), std::move(message)},
                   {.members = std::move(members), .records = std::move(links)}});
}

void find_twins(const Snapshot& snapshot, const Dependent& kind, const rdf::Terms& candidates,
                Flaws& flaws) {
  using Traits = std::set<std::pair<rdf::Term, std::string>>;
  std::map<Traits, rdf::Terms> alike;
  for (const rdf::Term& candidate : candidates) {
    if (!contains(snapshot.types_of(candidate), kind.type) || is_tombstoned(snapshot, candidate))
      continue;
    Traits traits;
    rdf::TermSet given;
    for (const rdf::Quad& quad : with_predicates(snapshot.about(candidate), kind.identified_by)) {
      const std::string_view day = date_in(quad.object);
      traits.emplace(quad.predicate, day.empty() ? quad.object.value() : day);
      given.insert(quad.predicate);
    }
    if (given.contains(kind.identified_by[0]) && given.contains(kind.identified_by[1]))
      alike[traits].push_back(candidate);
  }
  for (const auto& [traits, twins] : alike) {
    if (twins.size() < 2) continue;
    Plan shown{.members = rank_members(snapshot, twins, {})};
    for (const rdf::Term& twin : shown.members) {
      std::ranges::copy(with_predicates(snapshot.about(twin), kind.identified_by),
                        std::back_inserter(shown.records));
    }
    flaws.push_back({{std::string(kTwins), fmt::format("These {} of the class {} say the same.",
                                                       twins.size(), rdf::text_of(kind.type))},
                     std::move(shown)});
  }
}

void find_invalid_keys(const Profile& profile, const std::vector<KeyedPerson>& keys, Flaws& flaws) {
  const KeyScheme& scheme = *profile.scheme;
  std::map<rdf::Term, std::set<std::string>> invalid;
  std::vector<const rdf::Term*> valid;
  for (const auto& [text, person] : keys) {
    if (const auto key = scheme.key_of(text); key && scheme.is_valid(*key)) {
      valid.push_back(&person);
    } else {
      invalid[person].insert(text);
    }
  }
  // Beside a valid key, another is something like a staff number.
  for (const rdf::Term* person : valid) invalid.erase(*person);
  for (const auto& [person, texts] : invalid) {
    Plan shown{.key = scheme.key_of(*texts.begin()).value_or(""), .members = {person}};
    for (const std::string& text : texts)
      shown.records.push_back({person, profile.key_field(), rdf::Term::literal(text)});
    flaws.push_back(
        {{std::string(kInvalidKey), fmt::format("It has no valid {}.", scheme.facts.noun)},
         std::move(shown)});
  }
}

}  // namespace reconciler::merge
