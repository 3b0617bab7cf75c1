#include "single_values.hpp"

#include <fmt/chrono.h>

#include <set>

#include "fields.hpp"
#include "reconciler/merge/tombstone.hpp"
#include "reconciler/rdf/vocabulary.hpp"
#include "reconciler/text/date.hpp"

namespace reconciler::merge {

rdf::Term time_near(const Snapshot& snapshot, const rdf::Terms& resources, Moment now) {
  std::set<int64_t> taken;
  for (const rdf::Term& resource : resources) {
    for (const rdf::Quad& quad : snapshot.about(resource)) {
      if (quad.predicate != snapshot.profile().modified) continue;
      if (const auto micros = text::parse_moment(quad.object.value()))
        taken.insert(*micros / 1'000'000);
    }
  }
  std::time_t second = now.time_since_epoch().count();
  while (taken.contains(second)) ++second;
  return rdf::Term::make(rdf::Term::Kind::Typed, fmt::format("{:%FT%T}Z", fmt::gmtime(second)),
                         std::string(rdf::kXsd) + "dateTime");
}

void SingleValues::settle(const rdf::Terms& line, bool stamp) {
  const Profile& profile = snapshot_.profile();
  for (const rdf::Term& predicate : profile.single_valued) {
    if (predicate != profile.modified) keep_first(line, predicate);
  }
  // As a field, it has been selected already.
  if (line.front() == plan_.master() && contains(profile.fields, profile.modified)) return;
  stamp ? write_time(line) : keep_first(line, profile.modified);
}

/// In the order of the records.
rdf::Quads SingleValues::statements(const rdf::Terms& line, const rdf::Term& predicate) const {
  rdf::Quads quads;
  for (const rdf::Term& resource : line) {
    const auto start = std::ssize(quads);
    for (const rdf::Quad& quad : snapshot_.about(resource)) {
      if (quad.predicate == predicate && !draft_.is_dropped(quad) &&
          !belongs_to_tombstone(snapshot_, quad)) {
        quads.push_back(quad);
      }
    }
    std::sort(quads.begin() + start, quads.end(), [](const rdf::Quad& a, const rdf::Quad& b) {
      return std::tie(a.graph, a.object) < std::tie(b.graph, b.object);
    });
  }
  return quads;
}

void SingleValues::write_time(const rdf::Terms& line) {
  const rdf::Term& modified = snapshot_.profile().modified;
  const rdf::Quads old = statements(line, modified);
  if (old.empty()) return;
  const rdf::Term time = time_near(snapshot_, line, now_);
  for (const rdf::Quad& quad : old) {
    draft_.drop(quad);
    draft_.keep_or_add({line.front(), modified, time, quad.graph});
  }
  if (line.front() != plan_.master()) return;
  plan_.chosen.push_back({line.front(), modified, time, old.front().graph});
  plan_.beaten.insert(plan_.beaten.end(), old.begin(), old.end());
}

void SingleValues::keep_first(const rdf::Terms& line, const rdf::Term& predicate) {
  const rdf::Quads all = statements(line, predicate);
  if (all.empty() || all.back().subject == line.front()) return;
  std::map<Circle, rdf::Quads> by_circle;
  for (const rdf::Quad& quad : all)
    by_circle[circle_of(snapshot_.profile(), quad.graph)].push_back(quad);
  const size_t earlier = plan_.beaten.size();
  rdf::Quads chosen;
  for (const auto& [circle, quads] : by_circle) {
    const auto filled = std::ranges::find_if(
        quads, [](const rdf::Quad& quad) { return !select::is_blank(quad.object.value()); });
    const rdf::Quad& first = filled == quads.end() ? quads.front() : *filled;
    rdf::Terms values;
    for (const rdf::Quad& quad : quads) {
      if (quad.subject != first.subject || quad.graph != first.graph) continue;
      values.push_back(quad.object);
      chosen.push_back(quad);
    }
    rdf::TermSet graphs;
    for (const rdf::Quad& quad : quads) {
      draft_.drop(quad);
      graphs.insert(quad.graph);
      if (!std::ranges::binary_search(values, quad.object)) plan_.beaten.push_back(quad);
    }
    for (const rdf::Term& graph : graphs) {
      for (const rdf::Term& value : values)
        draft_.keep_or_add({line.front(), predicate, value, graph});
    }
  }
  if (plan_.beaten.size() > earlier)
    plan_.chosen.insert(plan_.chosen.end(), chosen.begin(), chosen.end());
}

}  // namespace reconciler::merge
