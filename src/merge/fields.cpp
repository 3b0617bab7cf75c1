#include "fields.hpp"

#include <cctype>

namespace reconciler::merge {
namespace {

/// The digits of the record's latest date and time, which order as the moments do within one zone.
int64_t time_of(const Record& record, const Profile& profile) {
  int64_t latest = select::Offer().time;
  for (const rdf::Quad& quad : record.quads) {
    if (quad.predicate != profile.modified || date_in(quad.object).empty()) continue;
    std::string digits(quad.object.value().substr(0, sizeof "2000-01-01T00:00:00" - 1));
    std::erase_if(digits, [](unsigned char byte) { return std::isdigit(byte) == 0; });
    digits.resize(sizeof "20000101000000" - 1, '0');
    latest = std::max<int64_t>(latest, std::stoll(digits));
  }
  return latest;
}

enum class NodeQuality { Empty, HasValue, HasDate, HasDateHere };

struct NodeOffer {
  NodeQuality quality = NodeQuality::Empty;
  select::Offer dates;
};

NodeOffer appraise(const Snapshot& snapshot, const rdf::Term& node, const rdf::Terms& graphs) {
  NodeOffer offer;
  for (const rdf::Quad& quad : snapshot.about(node)) {
    if (!contains(snapshot.profile().node_values, quad.predicate)) continue;
    NodeQuality quality = NodeQuality::HasValue;
    if (const std::string_view date = date_in(quad.object); !date.empty()) {
      const bool here = std::binary_search(graphs.begin(), graphs.end(), quad.graph);
      quality = here ? NodeQuality::HasDateHere : NodeQuality::HasDate;
      offer.dates.values.push_back(date);
    }
    offer.quality = std::max(offer.quality, quality);
  }
  return offer;
}

}  // namespace

std::vector<Record> records_of(const Snapshot& snapshot, const rdf::Terms& members) {
  std::vector<Record> records;
  for (const rdf::Term& member : members) {
    std::map<rdf::Term, rdf::Quads> by_graph;
    for (const rdf::Quad& quad : snapshot.about(member)) by_graph[quad.graph].push_back(quad);
    for (auto& [graph, quads] : by_graph) {
      std::sort(quads.begin(), quads.end());
      records.push_back({member, graph, std::move(quads)});
    }
  }
  return records;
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
  NodeQuality best = NodeQuality::Empty;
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

}  // namespace reconciler::merge
