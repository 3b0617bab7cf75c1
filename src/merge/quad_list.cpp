#include "reconciler/merge/quad_list.hpp"

#include <algorithm>

namespace reconciler::merge {

void QuadList::add(const rdf::Quad& quad) {
  constexpr size_t kMostToScan = 64;
  quads_.push_back(quad);
  if (places_.empty() && quads_.size() <= kMostToScan) return;
  for (size_t place = places_.size(); place < quads_.size(); ++place)
    places_.emplace(quads_[place], place);
}

void QuadList::erase(const rdf::Quad& quad) {
  const size_t place = place_of(quad);
  if (place == quads_.size()) return;
  if (!places_.empty()) {
    places_[quads_.back()] = place;
    places_.erase(quad);
  }
  std::swap(quads_[place], quads_.back());
  quads_.pop_back();
}

size_t QuadList::place_of(const rdf::Quad& quad) const {
  if (places_.empty()) return std::ranges::find(quads_, quad) - quads_.begin();
  const auto found = places_.find(quad);
  return found == places_.end() ? quads_.size() : found->second;
}

}  // namespace reconciler::merge
