#pragma once

#include <mutex>

#include "reconciler/rdf/reader.hpp"
#include "reconciler/sqlite/database.hpp"
#include "reconciler/store/quad_store.hpp"

namespace reconciler::store {

class TermTable;

/// Quads in one SQLite file, which nothing else may write. Each call is a transaction.
class EmbeddedStore : public QuadStore {
 public:
  explicit EmbeddedStore(std::filesystem::path file);
  ~EmbeddedStore() override;

  /// Adds a document, unless one with the same bytes was loaded before; returns whether it did.
  /// Quads that `apply` has removed stay out, so a longer edition brings no merged person back.
  /// An edition at the same path repeats only the blank nodes that have changed.
  bool load(const rdf::Document& document);
  /// Visits the store as it was at one moment, without holding up other calls.
  void each(const std::function<void(const rdf::Quad&)>& visit) const;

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
  void apply(const rdf::Change& change) override;
  void purge() override { database_.purge(); }
  void ping() override;

 private:
  void transaction(const std::function<void(TermTable&)>& work);
  /// The terms that a query's first column numbers.
  rdf::Terms select_terms(const std::function<std::string(TermTable&)>& sql);

  std::filesystem::path file_;
  sqlite::Database database_;
  std::mutex terms_mutex_;
  std::unique_ptr<TermTable> terms_;
};

}  // namespace reconciler::store
