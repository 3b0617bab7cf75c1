#include "fields.hpp"

#include <tuple>

#include "reconciler/merge/tombstone.hpp"
#include "reconciler/rdf/vocabulary.hpp"
#include "reconciler/text/date.hpp"

namespace reconciler::merge {
namespace {

int64_t time_of(const Record& record, const Profile& profile) {
  const int64_t never = select::Offer().time;
  int64_t latest = never;
  for (const rdf::Quad& quad : record.quads) {
    if (quad.predicate != profile.modified || date_in(quad.object).empty()) continue;
    latest = std::max(latest, text::parse_moment(quad.object.value()).value_or(never));
  }
  return latest;
}

enum class NodeQuality { Tombstoned, Empty, HasValue, HasDate, HasPartHere, HasDateHere };

struct NodeOffer {
  NodeQuality quality = NodeQuality::Empty;
  select::Offer dates;
};

NodeOffer appraise(const Snapshot& snapshot, const rdf::Term& node, const rdf::Terms& graphs) {
  if (is_tombstoned(snapshot, node)) return {NodeQuality::Tombstoned};
  NodeOffer offer;
  for (const rdf::Quad& quad : snapshot.about(node)) {
    if (!contains(snapshot.profile().node_values, quad.predicate)) continue;
    NodeQuality quality = NodeQuality::HasValue;
    if (const std::string_view date = birth_date_in(quad.object); !date.empty()) {
      const bool here = std::binary_search(graphs.begin(), graphs.end(), quad.graph);
      const bool is_whole = date.size() == sizeof "2000-01-01" - 1;
      quality = !here      ? NodeQuality::HasDate
                : is_whole ? NodeQuality::HasDateHere
                           : NodeQuality::HasPartHere;
      offer.dates.values.push_back(date);
    }
    offer.quality = std::max(offer.quality, quality);
  }
  return offer;
}

}  // namespace

rdf::Terms rank_members(const Snapshot& snapshot, const rdf::Terms& members,
                        const rdf::Term& master) {
  // A blank node comes last: as the master it would take an IRI out of use.
  std::vector<std::tuple<bool, bool, bool, ptrdiff_t, ptrdiff_t, rdf::Term>> ranks;
  for (const rdf::Term& member : members) {
    const rdf::Quads& links = snapshot.toward(member);
    const auto same_as = std::count_if(links.begin(), links.end(), [](const rdf::Quad& link) {
      return link.predicate == rdf::kSameAs;
    });
    ranks.emplace_back(is_tombstoned(snapshot, member), member != master, member.is_blank(),
                       -same_as, -std::ssize(links), member);
  }
  std::sort(ranks.begin(), ranks.end());
  rdf::Terms ranked;
  for (auto& rank : ranks) ranked.push_back(std::move(std::get<rdf::Term>(rank)));
  return ranked;
}

std::vector<Record> records_of(const Snapshot& snapshot, const rdf::Terms& members) {
  std::vector<Record> records;
  for (const rdf::Term& member : members) {
    std::map<rdf::Term, rdf::Quads> by_graph;
    for (const rdf::Quad& quad : snapshot.about(member)) {
      if (!belongs_to_tombstone(snapshot, quad)) by_graph[quad.graph].push_back(quad);
    }
    for (auto& [graph, quads] : by_graph) {
      std::sort(quads.begin(), quads.end());
      records.push_back({member, graph, std::move(quads)});
    }
  }
  return records;
}

Circle circle_of(const Profile& profile, const rdf::Term& graph) {
  const std::string_view organisation = profile.organisation_of(graph);
  if (organisation.empty() || profile.no_copies.match(graph)) return {.graph = graph};
  return {.organisation = organisation};
}

rdf::Terms select_values(const Profile& profile, const rdf::Term& field, const Offers& offers) {
  std::vector<select::Offer> texts;
  for (const Offer& offer : offers) {
    select::Offer& text = texts.emplace_back();
    text.time = time_of(*offer.record, profile);
    for (const rdf::Term& value : offer.values) text.values.push_back(value.value());
  }
  const select::Selector strategy = profile.strategy_for(field);
  rdf::Terms values = offers[select::choose(strategy, texts)].values;
  if (strategy == select::Selector::Distinct) {
    for (const Offer& offer : offers) {
      std::copy_if(offer.values.begin(), offer.values.end(), std::back_inserter(values),
                   [](const rdf::Term& value) { return !select::is_blank(value.value()); });
    }
    sort_unique(values);
  }
  return values;
}

rdf::Terms select_node(const Snapshot& snapshot, const rdf::Term& field, const Offers& offers,
                       const rdf::Terms& graphs) {
  NodeQuality best = NodeQuality::Tombstoned;
  rdf::Terms nodes;
  std::vector<select::Offer> dates;
  for (const Offer& offer : offers) {
    for (const rdf::Term& node : offer.values) {
      NodeOffer appraised = appraise(snapshot, node, graphs);
      if (appraised.quality < best) continue;
      if (appraised.quality > std::exchange(best, appraised.quality)) {
        nodes.clear();
        dates.clear();
      }
      appraised.dates.time = time_of(*offer.record, snapshot.profile());
      nodes.push_back(node);
      dates.push_back(std::move(appraised.dates));
    }
  }
  return {nodes[select::choose(snapshot.profile().strategy_for(field), dates)]};
}

int worth_of(const Snapshot& snapshot, const rdf::Term& field, const rdf::Terms& values,
             const rdf::Terms& graphs) {
  int worth = -1;
  for (const rdf::Term& value : values) {
    worth = std::max(worth, snapshot.profile().links_node(field)
                                ? static_cast<int>(appraise(snapshot, value, graphs).quality)
                                : static_cast<int>(!select::is_blank(value.value())));
  }
  return worth;
}

}  // namespace reconciler::merge
