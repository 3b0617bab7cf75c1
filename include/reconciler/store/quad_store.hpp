#pragma once

#include "reconciler/merge/group.hpp"
#include "reconciler/rdf/change.hpp"

namespace reconciler::store {

/// What planning needs of a store.
class QuadSource {
 public:
  virtual ~QuadSource() = default;

  /// Every quad, once, that has one of these resources as its subject or object.
  virtual rdf::Quads mentioning(const rdf::Terms& resources) = 0;
};

/// Safe to share between threads. An answer is whole, or else the call throws: `Unavailable` if the
/// store can do no work at all, and `Store` if it only refuses this. Arguments hold no term twice.
class QuadStore : public QuadSource {
 public:
  /// Each person of the profile, perhaps more than once.
  virtual rdf::Terms list_persons(const merge::Profile& profile) = 0;
  /// Each person of the profile with each of their keys, perhaps more than once.
  virtual std::vector<merge::KeyedPerson> list_keys(const merge::Profile& profile) = 0;
  /// The same, only for keys that are spelt as one of these literals.
  virtual std::vector<merge::KeyedPerson> find_keys(const merge::Profile& profile,
                                                    const rdf::Terms& literals) = 0;
  /// The keys that these resources carry or link to, whatever their type.
  virtual std::vector<merge::KeyedPerson> keys_of(const merge::Profile& profile,
                                                  const rdf::Terms& resources) = 0;
  /// The subjects of `owl:sameAs` that are mentioned in any other way too.
  virtual rdf::Terms aliases_in_use() = 0;
  /// Those of `quads` that the store holds.
  virtual rdf::QuadSet present(const rdf::Quads& quads) = 0;

  /// Writes the parts in their order, so an interrupted call loses nothing and may be repeated.
  /// A store may claim more than it did: ask `present`.
  virtual void apply(const rdf::Change& change) = 0;
  /// Applies what an earlier call claimed and did not do, with more care if the store knows how.
  virtual void repeat(const rdf::Change& change) { apply(change); }

  /// Clears what was removed from any files of ours.
  virtual void purge() {}

  /// Its URL without credentials; empty for the embedded store.
  virtual std::string address() const { return {}; }
  /// Throws unless the store answers.
  virtual void ping() = 0;
};

}  // namespace reconciler::store
