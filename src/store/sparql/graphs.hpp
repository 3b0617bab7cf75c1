#pragma once

#include "reconciler/merge/profile.hpp"

namespace reconciler::store {

/// Keeps some excluded graphs out of a pattern, in few words however many they are.
class GraphFilter {
 public:
  GraphFilter() = default;
  GraphFilter(const merge::Profile& profile, const rdf::Terms& excluded);

  /// The filters for the variable that names the graph.
  std::string on(std::string_view graph) const;

 private:
  rdf::Terms named_;
  std::vector<std::string> patterns_;
  rdf::Terms types_;
};

}  // namespace reconciler::store
