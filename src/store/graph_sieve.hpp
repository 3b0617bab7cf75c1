#pragma once

#include "reconciler/store/quad_store.hpp"

namespace reconciler::store {

/// For a store that numbers its graphs: judges each once, and notes in a listing those left out.
class GraphSieve {
 public:
  GraphSieve(Listing& listing, std::function<rdf::Term(int64_t)> graph_at,
             std::function<bool(const rdf::Term&)> is_excluded)
      : listing_(listing), graph_at_(std::move(graph_at)), is_excluded_(std::move(is_excluded)) {}

  bool admits(int64_t number) {
    const auto [admitted, is_new] = admitted_.try_emplace(number, true);
    if (!is_new) return admitted->second;
    rdf::Term graph = graph_at_(number);
    if (!is_excluded_(graph)) return true;
    listing_.left_out.push_back(std::move(graph));
    return admitted->second = false;
  }

 private:
  Listing& listing_;
  std::function<rdf::Term(int64_t)> graph_at_;
  std::function<bool(const rdf::Term&)> is_excluded_;
  std::unordered_map<int64_t, bool> admitted_;
};

}  // namespace reconciler::store
