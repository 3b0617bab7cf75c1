#include "reconciler/merge/snapshot.hpp"

#include <stdexcept>

#include "reconciler/merge/tombstone.hpp"
#include "reconciler/rdf/vocabulary.hpp"
#include "reconciler/text/date.hpp"

namespace reconciler::merge {

bool Snapshot::is_excluded(const rdf::Term& graph) const {
  const auto met = excluded_.find(graph);
  return met != excluded_.end() ? met->second : profile_.excluded.match(graph);
}

void Snapshot::file(const rdf::Quad& quad, const auto& wanted) {
  Resource* subject = wanted(quad.subject);
  Resource* object = wanted(quad.object);
  const bool hide = is_excluded(quad.graph);
  if (subject) (hide ? subject->hidden : subject->about).push_back(quad);
  if (object && !hide) object->toward.add(quad);
  if (object && hide && object != subject) object->hidden.push_back(quad);
}

void Snapshot::learn(const rdf::Terms& resources, const rdf::Quads& quads,
                     const ExcludedAmong& excluded_among) {
  rdf::TermSet unmet;
  for (const rdf::Quad& quad : quads) {
    if (!excluded_.contains(quad.graph)) unmet.insert(quad.graph);
  }
  if (!unmet.empty() && !knows_typed_graphs_) {
    const Exclusions found = excluded_among({unmet.begin(), unmet.end()});
    knows_typed_graphs_ = found.has_all_typed;
    for (const rdf::Term& graph : found.graphs) excluded_[graph] = true;
  }
  for (const rdf::Term& graph : unmet) excluded_.try_emplace(graph, profile_.excluded.match(graph));

  for (const rdf::Term& resource : resources) resources_.try_emplace(resource);
  const auto learning = [&](const rdf::Term& term) -> Resource* {
    const auto found = resources_.find(term);
    return found == resources_.end() || found->second.complete ? nullptr : &found->second;
  };
  for (const rdf::Quad& quad : quads) file(quad, learning);
  for (const rdf::Term& resource : resources) resources_[resource].complete = true;
}

void Snapshot::apply(const rdf::Change& change) {
  const auto known = [&](const rdf::Term& term) -> Resource* {
    const auto found = resources_.find(term);
    return found == resources_.end() ? nullptr : &found->second;
  };
  // Additions are erased first too, so that none is there twice.
  rdf::QuadSet changed;
  std::vector<rdf::Quads*> lists;
  for (const rdf::Quads* quads : {&change.add, &change.remove, &change.remove_last}) {
    for (const rdf::Quad& quad : *quads) {
      const size_t listed = lists.size();
      const bool hide = is_excluded(quad.graph);
      if (Resource* it = known(quad.subject)) lists.push_back(hide ? &it->hidden : &it->about);
      if (Resource* it = known(quad.object))
        hide ? lists.push_back(&it->hidden) : it->toward.erase(quad);
      if (lists.size() > listed) changed.insert(quad);
    }
  }
  sort_unique(lists);
  for (rdf::Quads* list : lists) {
    std::erase_if(*list, [&](const rdf::Quad& quad) { return changed.contains(quad); });
  }
  for (const rdf::Quad& quad : change.add) file(quad, known);
}

Snapshot Snapshot::unfiltered(const rdf::Terms& resources) const {
  Snapshot whole(profile_);
  for (const rdf::Term& term : resources) {
    Resource& resource = whole.resources_[term] = find(term);
    for (const rdf::Quad& quad : std::exchange(resource.hidden, {})) {
      if (quad.subject == term) resource.about.push_back(quad);
      if (quad.object == term) resource.toward.add(quad);
    }
  }
  return whole;
}

const Snapshot::Resource& Snapshot::find(const rdf::Term& resource) const {
  static const Resource kNothing;
  if (resource.is_literal()) return kNothing;
  const auto found = resources_.find(resource);
  if (found == resources_.end())
    throw std::logic_error("A plan needs a resource that was not read");
  return found->second;
}

bool Snapshot::has_type(const rdf::Term& person) const {
  const rdf::Quads& quads = about(person);
  return std::any_of(quads.begin(), quads.end(), [&](const rdf::Quad& quad) {
    return quad.predicate == rdf::kType && quad.object == profile_.type;
  });
}

rdf::Terms Snapshot::types_of(const rdf::Term& resource) const {
  rdf::Terms types;
  for (const rdf::Quad& quad : about(resource)) {
    if (quad.predicate == rdf::kType && !belongs_to_tombstone(*this, quad))
      types.push_back(quad.object);
  }
  sort_unique(types);
  return types;
}

std::vector<std::string> Snapshot::keys_via(const rdf::Quad& step, const rdf::Term* graph) const {
  const rdf::Terms& path = profile_.key_path;
  const auto place = std::ranges::find(path, step.predicate);
  std::vector<std::string> keys;
  if (place == path.end()) return keys;
  if (place + 1 == path.end()) {
    if (!profile_.scheme->may_spell_key(step.object)) return keys;
    if (auto key = profile_.scheme->key_of(step.object.value())) keys.push_back(std::move(*key));
    return keys;
  }
  for (const rdf::Quad& next : about(step.object)) {
    if (next.predicate != place[1] || (graph && next.graph != *graph)) continue;
    for (std::string& key : keys_via(next, graph)) keys.push_back(std::move(key));
  }
  return keys;
}

bool Snapshot::leads_to(const std::string& key, const rdf::Quad& step,
                        const rdf::Term* graph) const {
  return std::ranges::count(keys_via(step, graph), key) > 0;
}

std::vector<std::string> Snapshot::keys_of(const rdf::Term& person) const {
  std::vector<std::string> keys;
  for (const rdf::Quad& quad : about(person)) {
    if (quad.predicate != profile_.key_field()) continue;
    for (std::string& key : keys_via(quad)) keys.push_back(std::move(key));
  }
  sort_unique(keys);
  return keys;
}

rdf::Terms Snapshot::nodes_of(const rdf::Term& person) const {
  rdf::Terms nodes;
  for (const rdf::Quad& quad : about(person)) {
    if (profile_.links_node(quad.predicate) && !quad.object.is_literal()) {
      nodes.push_back(quad.object);
    }
  }
  for (size_t step = 1; step + 1 < profile_.key_path.size(); ++step) {
    for (const rdf::Term& node : rdf::Terms(nodes)) {
      if (!knows(node)) continue;
      for (const rdf::Quad& quad : about(node)) {
        if (quad.predicate == profile_.key_path[step] && !quad.object.is_literal())
          nodes.push_back(quad.object);
      }
    }
  }
  sort_unique(nodes);
  return nodes;
}

std::string_view date_in(const rdf::Term& literal) {
  const std::string_view start = literal.value().substr(0, 10);
  if (start.size() < 10 || start[4] != '-' || start[7] != '-') return {};
  const auto date = text::parse_date(start);
  return date && date->exists() ? start : std::string_view();
}

std::string_view birth_date_in(const rdf::Term& literal) {
  constexpr std::string_view kLayout = "0000-00-00";
  constexpr size_t kYear = 4;
  constexpr size_t kMonth = 7;
  const std::string_view text = literal.value().substr(0, kLayout.size());
  const auto fits = [](char byte, char kind) {
    return kind == '-' ? byte == kind : byte >= '0' && byte <= '9';
  };
  if ((text.size() != kYear && text.size() != kMonth && text.size() != kLayout.size()) ||
      !std::equal(text.begin(), text.end(), kLayout.begin(), fits) || text.starts_with("0000")) {
    return {};
  }
  if (text.size() == kYear || text.substr(kYear).starts_with("-00")) return text.substr(0, kYear);
  if (text.size() > kMonth && !text.ends_with("-00")) return date_in(literal);
  return text.substr(kYear + 1, 2) <= "12" ? text.substr(0, kMonth) : std::string_view();
}

}  // namespace reconciler::merge
