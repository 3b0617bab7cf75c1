#include "reconciler/merge/plan.hpp"

#include "draft.hpp"
#include "fields.hpp"
#include "nodes.hpp"
#include "reconciler/merge/guards.hpp"
#include "reconciler/merge/tombstone.hpp"
#include "reconciler/rdf/vocabulary.hpp"
#include "reconciler/text/distance.hpp"

namespace reconciler::merge {
namespace {

bool describes_person(const Profile& profile, const rdf::Term& predicate) {
  const GuardFields& guards = profile.guards;
  const std::initializer_list<const rdf::Terms*> lists = {
      &profile.key_path,    &profile.fields,    &profile.node_links,
      &profile.node_values, &guards.given_name, &guards.family_name,
      &guards.birth_date,   &guards.gender,     &guards.others};
  return std::any_of(lists.begin(), lists.end(),
                     [&](const rdf::Terms* list) { return contains(*list, predicate); });
}

Offers offers_in(const Offers& offers, const rdf::Terms& sorted_graphs) {
  Offers found;
  std::copy_if(offers.begin(), offers.end(), std::back_inserter(found), [&](const Offer& offer) {
    return std::binary_search(sorted_graphs.begin(), sorted_graphs.end(), offer.record->graph);
  });
  return found;
}

rdf::Terms all_values(const Offers& offers) {
  rdf::Terms values;
  for (const Offer& offer : offers) {
    values.insert(values.end(), offer.values.begin(), offer.values.end());
  }
  sort_unique(values);
  return values;
}

bool has_offer(const Offers& offers, const rdf::Terms& values) {
  return std::ranges::count(offers, values, &Offer::values) > 0;
}

using OffersByGraph = std::map<rdf::Term, Offers>;

/// Follows docs/merge-rules.md for one group.
class Planner {
 public:
  Planner(const Snapshot& snapshot, const Group& group, Moment now, const Choices& choices,
          bool late)
      : snapshot_(snapshot),
        profile_(snapshot.profile()),
        choices_(choices),
        now_(now),
        late_(late),
        plan_(describe_group(snapshot, group, choices.master)),
        records_(records_of(snapshot, plan_.members)) {}

  Plan run() && {
    if (is_tombstoned(snapshot_, plan_.master())) return std::move(plan_);
    find_holders();
    merge_field(profile_.identity);
    for (const rdf::Term& field : profile_.fields) merge_field(field);
    for (const auto& [field, values] : choices_.values) {
      if (plan_.members.size() == 1 && !is_settled_by_rule(field)) keep_only_choice(field);
    }
    merge_field(profile_.key_field());
    if (!late_ && !plan_.is_named) drop_mistyped_keys();
    for (const rdf::Term& field : profile_.node_links) merge_field(field);
    for (const rdf::Term& member : plan_.members) {
      if (member != plan_.master()) draft_.retire(member, plan_.master());
    }
    for (const auto& [nodes, winner] : contests_) nodes_.retire_unused(nodes, winner);
    if (!late_ || has_late_statements()) draft_.stamp(plan_.master());
    draft_.finish();
    return std::move(plan_);
  }

 private:
  /// Links to a retired IRI change nothing about the master itself.
  bool has_late_statements() const {
    return std::ranges::any_of(records_, [&](const Record& record) {
      return record.member != plan_.master() &&
             std::ranges::any_of(record.quads, [](const rdf::Quad& quad) {
               return quad.predicate != rdf::kSameAs;
             });
    });
  }

  bool is_receiver(const rdf::Term& graph) const {
    return std::ranges::binary_search(receivers_, graph);
  }

  void find_holders() {
    for (const Record& record : records_) {
      for (const rdf::Quad& quad : record.quads) {
        if (quad.predicate == profile_.key_field() &&
            snapshot_.leads_to(plan_.key, quad, &record.graph)) {
          holders_.push_back(record.graph);
        }
      }
    }
    sort_unique(holders_);
    std::copy_if(holders_.begin(), holders_.end(), std::back_inserter(receivers_),
                 [&](const rdf::Term& graph) { return !profile_.no_copies.match(graph); });
  }

  Offers offers_for(const rdf::Term& field) const {
    Offers offers;
    for (const Record& record : records_) {
      rdf::Terms values;
      for (const rdf::Quad& quad : record.quads) {
        if (quad.predicate == field &&
            (field != profile_.key_field() || snapshot_.leads_to(plan_.key, quad))) {
          values.push_back(quad.object);
        }
      }
      if (!values.empty()) offers.push_back({&record, std::move(values)});
    }
    return offers;
  }

  /// The uuid and the key only say who the master is, so every graph that had one learns them.
  bool identifies(const rdf::Term& field) const {
    return field == profile_.identity || field == profile_.key_field();
  }

  const rdf::Term& first_living(const Offers& offers) const {
    for (const Offer& offer : offers) {
      for (const rdf::Term& node : offer.values) {
        if (!is_tombstoned(snapshot_, node)) return node;
      }
    }
    return offers.front().values.front();
  }

  rdf::Terms select(const rdf::Term& field, const Offers& offers, const rdf::Terms& graphs) const {
    if (offers.empty()) return {};
    if (const auto choice = choices_.values.find(field); choice != choices_.values.end()) {
      const rdf::Terms offered = all_values(offers);
      rdf::Terms wanted = choice->second;
      if (profile_.links_node(field)) {
        // An earlier plan may have chosen another node for graphs that lack the first.
        const auto node = std::ranges::find_first_of(choice->second, offered);
        if (node != choice->second.end()) return {*node};
      }
      sort_unique(wanted);
      if (!wanted.empty() &&
          std::includes(offered.begin(), offered.end(), wanted.begin(), wanted.end())) {
        return wanted;
      }
    }
    if (field == profile_.key_link()) return {first_living(offers)};
    if (identifies(field)) return {offers.front().values.front()};
    return profile_.links_node(field) ? select_node(snapshot_, field, offers, graphs)
                                      : select_values(profile_, field, offers);
  }

  void merge_field(const rdf::Term& field) {
    const Offers offers = offers_for(field);
    if (offers.empty() || (late_ && offers.back().record->member == plan_.master())) return;
    // Without a holder nothing is copied, so any record may give what its own graph then shows.
    const bool is_keyless = plan_.key.empty() && !late_;
    const bool is_open = identifies(field) || ((plan_.is_named || is_keyless) && holders_.empty());
    const Offers candidates = is_open ? offers : offers_in(offers, holders_);
    const rdf::Terms chosen = select(field, candidates, holders_);
    note_sources(field, candidates, chosen);

    std::map<Circle, OffersByGraph> circles;
    for (const rdf::Term& graph : receivers_) circles[circle_of(profile_, graph)][graph];
    for (const Offer& offer : offers) {
      circles[circle_of(profile_, offer.record->graph)][offer.record->graph].push_back(offer);
    }
    for (const auto& [circle, by_graph] : circles) {
      if (by_graph.size() > 1 && !identifies(field)) {
        agree(field, offers, by_graph, chosen);
        continue;
      }
      for (const auto& [graph, own] : by_graph) {
        const bool takes_chosen = identifies(field) || is_receiver(graph) || has_offer(own, chosen);
        replace(field, graph, own, takes_chosen ? chosen : select(field, own, {graph}));
      }
    }
    if (profile_.links_node(field) && !chosen.empty()) {
      merge_nodes(field, chosen.front(), all_values(offers));
    }
  }

  bool is_mistyping(const std::string& key) const {
    constexpr size_t kMostTypos = 3;
    return !profile_.scheme->is_valid(key) && text::typo_distance(key, plan_.key) <= kMostTypos;
  }

  /// A look-alike's mistyped key is beaten in a graph that has the right one.
  void drop_mistyped_keys() {
    if (holders_.empty()) return;
    for (const Record& record : records_) {
      if (!std::ranges::binary_search(holders_, record.graph)) continue;
      const auto gives_key = [&](const rdf::Quad& quad) {
        return quad.predicate == profile_.key_field() && snapshot_.leads_to(plan_.key, quad);
      };
      if (std::ranges::any_of(snapshot_.about(record.member), gives_key)) continue;
      for (const rdf::Quad& link : record.quads) {
        if (link.predicate != profile_.key_field()) continue;
        const std::vector<std::string> keys = snapshot_.keys_via(link);
        if (!keys.empty() && std::ranges::all_of(keys, [&](auto& it) { return is_mistyping(it); }))
          beat_key(link);
      }
    }
  }

  void beat_key(const rdf::Quad& link) {
    draft_.drop(link);
    plan_.beaten.push_back(link);
    if (link.predicate != profile_.key_link() || draft_.is_linked(link.object)) return;
    for (const rdf::Quad& quad : snapshot_.about(link.object)) {
      if (is_on_key_node(profile_, quad.predicate)) draft_.drop(quad);
    }
    const auto winner = std::ranges::find(plan_.chosen, link.predicate, &rdf::Quad::predicate);
    contests_.emplace_back(rdf::Terms{link.object}, winner->object);
  }

  bool is_settled_by_rule(const rdf::Term& field) const {
    return identifies(field) || field == profile_.modified || contains(profile_.fields, field) ||
           contains(profile_.node_links, field);
  }

  /// In the graphs that have it, since such a property is copied nowhere.
  void keep_only_choice(const rdf::Term& field) {
    const Offers offers = offers_for(field);
    const rdf::Terms chosen = select(field, offers, {});
    note_sources(field, offers, chosen);
    for (const Offer& offer : offers) {
      if (std::ranges::includes(offer.values, chosen))
        replace(field, offer.record->graph, {offer}, chosen);
    }
  }

  /// Gives the graphs of one organisation the same values: the chosen ones, if it may know them and
  /// they tell no less than its own.
  void agree(const rdf::Term& field, const Offers& all, const OffersByGraph& by_graph,
             const rdf::Terms& chosen) {
    rdf::Terms graphs;
    for (const auto& [graph, own] : by_graph) graphs.push_back(graph);
    const Offers offers = offers_in(all, graphs);
    const bool receives =
        std::ranges::any_of(graphs, [&](const auto& it) { return is_receiver(it); });
    const rdf::Terms best = select(field, offers, graphs);
    rdf::Terms sources = graphs;
    if (receives) sources.insert(sources.end(), holders_.begin(), holders_.end());
    sort_unique(sources);
    const bool takes_chosen =
        (receives || has_offer(offers, chosen)) &&
        worth_of(snapshot_, field, chosen, sources) >= worth_of(snapshot_, field, best, graphs);
    const rdf::Terms& shown = takes_chosen ? chosen : best;

    rdf::Terms to_describe;
    for (const auto& [graph, own] : by_graph) {
      if (own.empty() && chosen.empty()) continue;
      replace(field, graph, own, shown);
      if (!profile_.links_node(field) || (takes_chosen && is_receiver(graph))) continue;
      if (is_receiver(graph) || nodes_.has_value_in(all_values(own), graph))
        to_describe.push_back(graph);
    }
    if (to_describe.empty()) return;
    const bool copied =
        nodes_.copy_core(shown.front(), takes_chosen ? sources : graphs, to_describe);
    // An undo looks for copies among the nodes that were chosen.
    if (copied && shown != chosen) note_sources(field, offers, shown);
  }

  void note_sources(const rdf::Term& field, const Offers& candidates, const rdf::Terms& chosen) {
    const auto whole = std::find_if(candidates.begin(), candidates.end(),
                                    [&](const Offer& offer) { return offer.values == chosen; });
    for (const rdf::Term& value : chosen) {
      const auto has_value = [&](const Offer& offer) { return contains(offer.values, value); };
      const auto source = whole != candidates.end()
                              ? whole
                              : std::find_if(candidates.begin(), candidates.end(), has_value);
      plan_.chosen.push_back({source->record->member, field, value, source->record->graph});
    }
  }

  void replace(const rdf::Term& field, const rdf::Term& graph, const Offers& own,
               const rdf::Terms& shown) {
    for (const Offer& offer : own) {
      for (const rdf::Term& value : offer.values) {
        const rdf::Quad quad{offer.record->member, field, value, graph};
        draft_.drop(quad);
        if (!std::binary_search(shown.begin(), shown.end(), value)) plan_.beaten.push_back(quad);
      }
    }
    for (const rdf::Term& value : shown) draft_.keep_or_add({plan_.master(), field, value, graph});
  }

  void merge_nodes(const rdf::Term& field, const rdf::Term& winner, rdf::Terms nodes) {
    if (field == profile_.key_link()) return merge_identifiers(winner, std::move(nodes), 1);
    nodes_.copy_core(winner, holders_, receivers_);
    contests_.emplace_back(std::move(nodes), winner);
  }

  /// `nodes` are the subjects of this step of the key's path.
  void merge_identifiers(const rdf::Term& winner, rdf::Terms nodes, size_t step) {
    rdf::Terms graphs;
    rdf::Terms next;
    rdf::Terms winners_next;
    for (const rdf::Term& node : nodes) {
      for (const rdf::Quad& quad : snapshot_.about(node)) {
        if (quad.predicate != profile_.key_path[step] || !snapshot_.leads_to(plan_.key, quad))
          continue;
        graphs.push_back(quad.graph);
        next.push_back(quad.object);
        if (node == winner) winners_next.push_back(quad.object);
      }
    }
    // Each of these graphs has the step already, and would lose it with a retired node.
    sort_unique(graphs);
    nodes_.copy_core(winner, graphs, graphs);
    contests_.emplace_back(std::move(nodes), winner);
    if (step + 1 == profile_.key_path.size()) return;
    sort_unique(next);
    merge_identifiers(std::ranges::min(winners_next), std::move(next), step + 1);
  }

  const Snapshot& snapshot_;
  const Profile& profile_;
  const Choices& choices_;
  Moment now_;
  bool late_;
  Plan plan_;
  std::vector<Record> records_;
  Draft draft_{snapshot_, plan_, now_};
  NodeMerge nodes_{snapshot_, plan_, draft_};
  rdf::Terms holders_;
  rdf::Terms receivers_;  ///< The holders that may be given copies.
  std::vector<std::pair<rdf::Terms, rdf::Term>> contests_;  ///< A field's nodes, and its winner.
};

}  // namespace

Plan describe_group(const Snapshot& snapshot, const Group& group, const rdf::Term& master) {
  const Profile& profile = snapshot.profile();
  Plan plan{group.key, rank_members(snapshot, group.members, master)};
  plan.is_named = group.is_named;
  rdf::Terms subjects = group.members;
  for (const rdf::Term& member : group.members) {
    for (rdf::Term& node : snapshot.nodes_of(member)) subjects.push_back(std::move(node));
  }
  sort_unique(subjects);
  // The profile does not say which statements matter about another class.
  const bool is_foreign = group.is_named && !is_described_by_profile(snapshot, group.members);
  for (const rdf::Term& subject : subjects) {
    const auto start = std::ssize(plan.records);
    for (const rdf::Quad& quad : snapshot.about(subject)) {
      if (describes_person(profile, quad.predicate) || is_foreign) plan.records.push_back(quad);
    }
    std::sort(plan.records.begin() + start, plan.records.end());
  }
  return plan;
}

Plan plan_merge(const Snapshot& snapshot, const Group& group, Moment now, const Choices& choices) {
  return Planner(snapshot, group, now, choices, /*late=*/false).run();
}

Plan plan_named_merge(const Snapshot& snapshot, const Group& group, Moment now,
                      const Choices& choices) {
  const bool only_moves_links =
      choices.values.empty() && std::ranges::none_of(group.members, [&](const rdf::Term& member) {
        return member != choices.master && is_described(snapshot, member);
      });
  return (only_moves_links ? plan_late_merge : plan_merge)(snapshot, group, now, choices);
}

Plan plan_late_merge(const Snapshot& snapshot, const Group& group, Moment now,
                     const Choices& choices) {
  const auto is_late = [&](const rdf::Term& member) {
    return member != choices.master && is_in_use(snapshot, member);
  };
  if (is_tombstoned(snapshot, choices.master) || std::ranges::none_of(group.members, is_late)) {
    return {group.key, group.members};
  }
  return Planner(snapshot, group, now, choices, /*late=*/true).run();
}

}  // namespace reconciler::merge
