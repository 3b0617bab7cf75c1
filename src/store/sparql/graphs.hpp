#pragma once

#include "client.hpp"
#include "reconciler/merge/profile.hpp"

namespace reconciler::store {

/// Writes patterns that match in every graph of a store.
class AnyGraph {
 public:
  /// May ask the store whether it has a default graph of its own.
  explicit AnyGraph(SparqlClient& client);

  /// `graph` stays unbound in the default graph, and `filters` on it apply only in the others.
  std::string operator()(std::string_view graph, std::string_view triples,
                         std::string_view filters = {}) const;
  bool includes_default() const { return includes_default_; }

 private:
  bool includes_default_;
};

/// Keeps some excluded graphs out of a pattern, in few words however many they are.
class GraphFilter {
 public:
  GraphFilter() = default;
  GraphFilter(const merge::Profile& profile, const rdf::Terms& excluded);

  /// The filters for the variable that names the graph.
  std::string on(const AnyGraph& in, std::string_view graph) const;

 private:
  rdf::Terms named_;
  std::vector<std::string> patterns_;
  rdf::Terms types_;
};

}  // namespace reconciler::store
