#pragma once

#include <chrono>

#include "reconciler/merge/group.hpp"
#include "reconciler/rdf/change.hpp"

namespace reconciler::store {

/// The persons and keys in all graphs that a profile does not exclude.
struct Listing {
  /// Each person with each of their keys, perhaps more than once.
  std::vector<merge::KeyedPerson> keys;
  size_t persons = 0;   ///< With or without a key.
  rdf::Terms left_out;  ///< The excluded graphs that have a person, or part of a person's key.

  // Clues to where the data is instead, which are sought only if there is no person.
  bool is_in_default_graph = false;  ///< Of a store that mixes it with the named ones.
  rdf::Terms other_classes;          ///< Of resources that have the profile's key field.
};

struct TypedResources {
  rdf::Terms resources;
  bool are_all = false;  ///< Whether the store has no others of those types.
};

/// What planning needs of a store.
class QuadSource {
 public:
  virtual ~QuadSource() = default;

  /// Every quad, once, that has one of these resources as its subject or object.
  virtual rdf::Quads mentioning(const rdf::Terms& resources) = 0;
  /// Those of `resources` that have one of these types, in any graph; or else all that have one.
  virtual TypedResources typed_among(const rdf::Terms& resources, const rdf::Terms& types) = 0;

  /// At least those of `graphs` that the profile excludes, by name or by type.
  merge::Exclusions excluded_among(const merge::Profile& profile, const rdf::Terms& graphs);
};

/// What a sweep and an inspection search for. Apart from the listing these are leads, which may
/// come more than once and from excluded graphs: a snapshot must confirm them.
class QuadIndex : public QuadSource {
 public:
  virtual Listing list_keys(const merge::Profile& profile) = 0;
  /// At least the subjects of `owl:sameAs` that are `merge::is_in_use`.
  virtual rdf::Terms aliases_in_use(const merge::Profile& profile) = 0;
  /// The subjects to which one graph gives several values for one of these predicates.
  virtual rdf::Terms with_several(const rdf::Terms& predicates) = 0;
  /// The subjects to which one graph gives the same values for these two as another subject has.
  virtual rdf::Terms sharing(const rdf::Term& first, const rdf::Term& second) = 0;
};

/// Safe to share between threads. An answer is whole, or else the call throws: `Unavailable` if the
/// store can do no work at all, and `Store` if it only refuses this. Arguments hold no term twice.
class QuadStore : public QuadIndex {
 public:
  /// At least the quads that have one of these as their subject, each once.
  virtual rdf::Quads about(const rdf::Terms& subjects) { return mentioning(subjects); }
  /// Each person of the profile, perhaps more than once.
  virtual rdf::Terms list_persons(const merge::Profile& profile) = 0;
  /// The persons whose key is spelt as one of these literals. Like `keys_of`, it only gives leads,
  /// also from excluded graphs, which keeps its query short: a snapshot must confirm them.
  virtual std::vector<merge::KeyedPerson> find_keys(const merge::Profile& profile,
                                                    const rdf::Terms& literals) = 0;
  /// The keys that these resources carry or lead to, from any step of the path and whatever their
  /// type.
  virtual std::vector<merge::KeyedPerson> keys_of(const merge::Profile& profile,
                                                  const rdf::Terms& resources) = 0;
  /// Those of `quads` that the store holds.
  virtual rdf::QuadSet present(const rdf::Quads& quads) = 0;
  /// The same for both lists, where `stored` is all that it was seen to hold, a moment ago, about
  /// the subjects that have literals here. Knowing that, it may get by with a cheaper look.
  virtual rdf::QuadSet present_after_adding(const rdf::Quads& added, rdf::Quads stored) {
    stored.insert(stored.end(), added.begin(), added.end());
    return present(stored);
  }

  /// Writes the parts in their order, so an interrupted call loses nothing and may be repeated.
  /// A store may claim more than it did: ask `present`.
  virtual void apply(const rdf::Change& change) = 0;
  /// Applies what an earlier call claimed and did not do, with more care if the store knows how.
  virtual void repeat(const rdf::Change& change) { apply(change); }
  /// How many updates have had an unknown outcome so far. Such a one may still land, at any time,
  /// even if the call that made it has repeated it and returned.
  virtual uint64_t unanswered_updates() const { return 0; }
  /// How long the oldest request to it has been waiting for an answer.
  virtual std::chrono::steady_clock::duration silence() const { return {}; }

  /// Clears what was removed from any files of ours.
  virtual void purge() {}

  /// Its URL without credentials; empty for the embedded store.
  virtual std::string address() const { return {}; }
  /// Throws unless the store answers.
  virtual void ping() = 0;
};

}  // namespace reconciler::store
