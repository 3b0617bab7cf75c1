#pragma once

#include <chrono>
#include <memory>

#include "reconciler/store/quad_store.hpp"

namespace reconciler::store {

struct SparqlOptions {
  std::string endpoint;
  std::string update_endpoint;  ///< If it is not the same.
  std::string user;  ///< Sent as digest credentials if the store offers that, else basic.
  std::string password;
  std::string ca_file;  ///< Further authorities to trust, in PEM.
  std::chrono::seconds timeout{60};
  int attempts = 4;
  size_t connections = 2;
};

/// Reads the `[store]` section. `endpoint` is empty if neither it nor the argument names one.
SparqlOptions read_sparql_options(const config::Section& section, const std::string& endpoint);

class SparqlClient;

/// The named graphs of a SPARQL 1.1 endpoint, and its default graph if it has one of its own.
/// Blank nodes work only where the store names them as
/// Virtuoso does; elsewhere a call that needs one throws `Store`.
class SparqlStore : public QuadStore {
 public:
  explicit SparqlStore(SparqlOptions options);
  ~SparqlStore() override;

  rdf::Quads mentioning(const rdf::Terms& resources) override;
  rdf::Quads about(const rdf::Terms& subjects) override;
  TypedResources typed_among(const rdf::Terms& resources, const rdf::Terms& types) override;
  rdf::Terms list_persons(const merge::Profile& profile) override;
  Listing list_keys(const merge::Profile& profile) override;
  std::vector<merge::KeyedPerson> find_keys(const merge::Profile& profile,
                                            const rdf::Terms& literals) override;
  std::vector<merge::KeyedPerson> keys_of(const merge::Profile& profile,
                                          const rdf::Terms& resources) override;
  rdf::Terms aliases_in_use(const merge::Profile& profile) override;
  rdf::Terms with_several(const rdf::Terms& predicates) override;
  rdf::Terms sharing(const rdf::Term& first, const rdf::Term& second) override;
  rdf::QuadSet present(const rdf::Quads& quads) override;
  rdf::QuadSet present_after_adding(const rdf::Quads& added, rdf::Quads stored) override;
  void apply(const rdf::Change& change) override;
  void repeat(const rdf::Change& change) override;
  uint64_t unanswered_updates() const override;
  std::chrono::steady_clock::duration silence() const override;
  std::string address() const override;
  void ping() override;

 private:
  std::unique_ptr<SparqlClient> client_;
  /// Set once typed literals have outlived a removal, as they do behind mu-authorization, which
  /// joins the operations of a request into one that Virtuoso 7.2.5 only half carries out.
  std::atomic<bool> one_graph_per_request_ = false;
};

}  // namespace reconciler::store
