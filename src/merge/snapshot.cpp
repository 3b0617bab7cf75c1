#include "reconciler/merge/snapshot.hpp"

#include <stdexcept>

#include "reconciler/rdf/vocabulary.hpp"
#include "reconciler/text/date.hpp"

namespace reconciler::merge {

void Snapshot::learn(const rdf::Terms& resources, const rdf::Quads& quads) {
  for (const rdf::Term& resource : resources) resources_.try_emplace(resource);
  const auto learning = [&](const rdf::Term& term) -> Resource* {
    const auto found = resources_.find(term);
    return found == resources_.end() || found->second.complete ? nullptr : &found->second;
  };
  for (const rdf::Quad& quad : quads) {
    Resource* object = learning(quad.object);
    if (profile_.excluded.match(quad.graph)) {
      if (object) object->hidden_links = true;
      continue;
    }
    if (object) object->toward.push_back(quad);
    if (Resource* subject = learning(quad.subject)) subject->about.push_back(quad);
  }
  for (const rdf::Term& resource : resources) resources_[resource].complete = true;
}

void Snapshot::apply(const rdf::Change& change) {
  // Additions are erased first too, so that none is there twice.
  rdf::QuadSet changed;
  std::vector<rdf::Quads*> lists;
  for (const rdf::Quads* quads : {&change.add, &change.remove, &change.remove_last}) {
    for (const rdf::Quad& quad : *quads) {
      changed.insert(quad);
      if (const auto subject = resources_.find(quad.subject); subject != resources_.end()) {
        lists.push_back(&subject->second.about);
      }
      if (const auto object = resources_.find(quad.object); object != resources_.end()) {
        lists.push_back(&object->second.toward);
      }
    }
  }
  sort_unique(lists);
  for (rdf::Quads* list : lists) {
    std::erase_if(*list, [&](const rdf::Quad& quad) { return changed.contains(quad); });
  }
  for (const rdf::Quad& quad : change.add) {
    if (const auto subject = resources_.find(quad.subject); subject != resources_.end()) {
      subject->second.about.push_back(quad);
    }
    if (const auto object = resources_.find(quad.object); object != resources_.end()) {
      object->second.toward.push_back(quad);
    }
  }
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

std::optional<std::string> Snapshot::key_in(const rdf::Term& literal) const {
  return literal.is_literal() ? key_of(literal.value(), profile_.check) : std::nullopt;
}

std::vector<std::string> Snapshot::keys_via(const rdf::Term& object, const rdf::Term* graph) const {
  std::vector<std::string> keys;
  const auto add = [&](const rdf::Term& literal) {
    if (auto key = key_in(literal)) keys.push_back(std::move(*key));
  };
  if (!profile_.key_link) {
    add(object);
    return keys;
  }
  for (const rdf::Quad& quad : about(object)) {
    if (quad.predicate == profile_.key_value && (!graph || quad.graph == *graph)) add(quad.object);
  }
  return keys;
}

std::vector<std::string> Snapshot::keys_of(const rdf::Term& person) const {
  std::vector<std::string> keys;
  for (const rdf::Quad& quad : about(person)) {
    if (quad.predicate != profile_.key_field()) continue;
    for (std::string& key : keys_via(quad.object)) keys.push_back(std::move(key));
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
  sort_unique(nodes);
  return nodes;
}

std::string_view date_in(const rdf::Term& literal) {
  const std::string_view start = literal.value().substr(0, 10);
  if (start.size() < 10 || start[4] != '-' || start[7] != '-') return {};
  const auto date = text::parse_date(start);
  return date && date->exists() ? start : std::string_view();
}

}  // namespace reconciler::merge
