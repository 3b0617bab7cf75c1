#pragma once

#include <map>
#include <span>

#include "reconciler/state/doubts.hpp"
#include "reconciler/store/quad_store.hpp"

namespace reconciler::service {

/// One entry's part in a step of a batch.
struct Write {
  rdf::Change change;  ///< Additions, or else removals.
  rdf::Quads needed;   ///< Must be in the store afterwards, though we do not write them.
  rdf::Terms retired;  ///< With removals: the persons whom they retire.
};

/// What reading back showed, by the index of each write that did not end as planned.
struct ReadBack {
  std::map<size_t, std::string> failures;
  std::map<size_t, rdf::Quads> missing;  ///< Of `needed`.
  rdf::Quads mentioning_retired;
};

/// Writes the parts of a batch together, reads back, and repeats what did not arrive. An update
/// that gets no answer is noted among the doubts.
class VerifiedWriter {
 public:
  VerifiedWriter(store::QuadStore& store, state::Doubts& doubts) : store_(store), doubts_(doubts) {}

  ReadBack add(std::vector<Write> writes);
  ReadBack remove(std::vector<Write> writes);
  /// Removes as much as it can. Only quads that the store has are named, since a store that refused
  /// to insert one may also refuse the request that deletes it.
  void withdraw(std::vector<rdf::Quads> quads);

 private:
  struct Part;

  void send(const rdf::Change& change, bool is_repeat);
  void add_in_portions(std::span<Write> writes);
  ReadBack write_until_verified(std::vector<Write> writes);

  store::QuadStore& store_;
  state::Doubts& doubts_;
};

}  // namespace reconciler::service
