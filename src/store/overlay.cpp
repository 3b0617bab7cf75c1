#include "reconciler/store/overlay.hpp"

namespace reconciler::store {

rdf::Quads Overlay::mentioning(const rdf::Terms& resources) {
  rdf::Quads stored = store_.mentioning(resources);
  std::vector<uint32_t> relevant;
  for (const rdf::Term& resource : resources) {
    for (auto [step, end] = steps_by_resource_.equal_range(resource.hash()); step != end; ++step) {
      relevant.push_back(step->second);
    }
  }
  if (relevant.empty()) return stored;

  merge::sort_unique(relevant);
  const rdf::TermSet wanted(resources.begin(), resources.end());
  rdf::QuadSet quads(stored.begin(), stored.end());
  for (const uint32_t step : relevant) {
    for (const rdf::Quad& quad : steps_[step].added) {
      if (wanted.contains(quad.subject) || wanted.contains(quad.object)) quads.insert(quad);
    }
    for (const rdf::Quad& quad : steps_[step].removed) quads.erase(quad);
  }
  return {quads.begin(), quads.end()};
}

void Overlay::apply(const rdf::Change& change) {
  const Step& step = steps_.emplace_back(Step{change.add, change.removals()});
  std::vector<uint64_t> resources;
  for (const rdf::Quads* quads : {&step.added, &step.removed}) {
    for (const rdf::Quad& quad : *quads) {
      resources.push_back(quad.subject.hash());
      if (!quad.object.is_literal()) resources.push_back(quad.object.hash());
    }
  }
  merge::sort_unique(resources);
  for (const uint64_t resource : resources) steps_by_resource_.emplace(resource, steps_.size() - 1);
}

}  // namespace reconciler::store
