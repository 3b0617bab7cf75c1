#pragma once

#include <array>
#include <functional>
#include <mutex>

#include "reconciler/store/chunked.hpp"
#include "reconciler/store/id_index.hpp"
#include "reconciler/store/quad_store.hpp"

namespace reconciler::store {

/// The quads of some files, in less memory than their text. Threads may read it together.
/// The terms that it gives are borrowed, and must not outlive it.
class MemoryStore : public QuadIndex {
 public:
  MemoryStore();

  /// Makes room for about so many more quads.
  void expect(size_t quads) { row_index_.reserve(rows_.size() + quads); }
  void add(const rdf::Quads& quads);
  void apply(const rdf::Change& change) { apply(change, locate(change)); }

  using Id = uint32_t;  ///< Of a term or a row; 0 is none, which is the default graph too.
  /// Where the store has the parts of a change. Finding that is most of the work, and only reads.
  struct Located {
    struct Addition {
      uint64_t hash;
      std::array<Id, 4> terms;
    };
    std::vector<Addition> additions;
    std::vector<Id> rows;  ///< Of each removal.
  };
  Located locate(const rdf::Change& change) const;
  /// Other changes may have come in between.
  void apply(const rdf::Change& change, const Located& located);

  rdf::Quads mentioning(const rdf::Terms& resources) override;
  using Test = std::function<bool(const rdf::Quad&)>;
  /// The same, but of very many links to a resource it gives only one that `suffices`, if any does.
  rdf::Quads mentioning(const rdf::Terms& resources, const Test& suffices);
  bool contains(const rdf::Quad& quad) const { return !removed_[row_of(quad)]; }
  TypedResources typed_among(const rdf::Terms& resources, const rdf::Terms& types) override;
  Listing list_keys(const merge::Profile& profile) override;
  rdf::Terms aliases_in_use(const merge::Profile& profile) override;
  rdf::Terms with_several(const rdf::Terms& predicates) override;
  rdf::Terms sharing(const rdf::Term& first, const rdf::Term& second) override;
  using Visit = std::function<void(const rdf::Quad&)>;
  void each_by_graph_and_subject(const Visit& visit) const;
  /// The quads in the order of adding, in pieces that threads can visit side by side.
  size_t piece_count() const { return rows_.size() / kRowsInPiece + 1; }
  void each_in_piece(size_t piece, const Visit& visit) const;

 private:
  static constexpr size_t kRowsInPiece = 2048;

  struct Entry {
    rdf::Term term;
    Id last_about = 0;
    Id last_toward = 0;
  };
  /// Rows with the same subject form a list, and so do rows with the same object.
  struct Row {
    Id subject, predicate, object, graph;
    Id earlier_about, earlier_toward;
  };

  Id find(const rdf::Term& term) const;
  Id intern(const rdf::Term& term);
  Id find_row(uint64_t hash, Id subject, Id predicate, Id object, Id graph) const;
  void add_row(uint64_t hash, const std::array<Id, 4>& terms);
  Id row_of(const rdf::Quad& quad) const;
  Id find_link(Id object, const Test& suffices);
  rdf::Term term_at(Id id) const { return terms_[id].term.borrowed(); }
  rdf::Quad quad_at(Id id) const;
  /// Visits the rows with this subject and predicate.
  void each_about(Id subject, Id predicate, const auto& visit) const;
  rdf::Terms classes_with(const rdf::Term& predicate) const;

  /// It keeps these very copies, which compare equal to a profile's terms at a glance.
  const rdf::TermSet vocabulary_ = rdf::lasting_iris();
  /// Left where the reader made them, texts would lie among all that threads allocate later.
  std::pmr::monotonic_buffer_resource texts_;
  Chunked<Entry> terms_;
  Chunked<Row> rows_;
  std::vector<bool> removed_ = {true};
  IdIndex term_index_;
  IdIndex row_index_;
  /// For each object, where `find_link` stopped, so that it passes the same rows seldom.
  std::unordered_map<Id, Id> bookmarks_;
  std::mutex bookmarks_mutex_;
};

}  // namespace reconciler::store
