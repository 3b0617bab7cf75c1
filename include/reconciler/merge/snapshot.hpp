#pragma once

#include "reconciler/merge/profile.hpp"
#include "reconciler/rdf/change.hpp"

namespace reconciler::merge {

/// Everything that a store says about, and with, some resources. Plans are made from this alone.
/// Quads in excluded graphs are left out.
class Snapshot {
 public:
  explicit Snapshot(const Profile& profile) : profile_(profile) {}

  const Profile& profile() const { return profile_; }

  /// Learns new `resources` from `quads`: each quad, once, that has one as its subject or object.
  void learn(const rdf::Terms& resources, const rdf::Quads& quads);
  bool knows(const rdf::Term& resource) const { return resources_.contains(resource); }
  void apply(const rdf::Change& change);

  // These throw for a resource that was not learnt. Nothing is ever said about a literal.
  const rdf::Quads& about(const rdf::Term& subject) const { return find(subject).about; }
  const rdf::Quads& toward(const rdf::Term& object) const { return find(object).toward; }
  /// Whether an excluded graph links to it.
  bool has_hidden_links(const rdf::Term& object) const { return find(object).hidden_links; }

  bool has_type(const rdf::Term& person) const;
  /// The key that a literal spells.
  std::optional<std::string> key_in(const rdf::Term& literal) const;
  /// The keys that the object of a person's key field gives: in `graph`, or else in any.
  std::vector<std::string> keys_via(const rdf::Term& object, const rdf::Term* graph = {}) const;
  /// Sorted, each once.
  std::vector<std::string> keys_of(const rdf::Term& person) const;
  /// The identifiers and other nodes that a person links to.
  rdf::Terms nodes_of(const rdf::Term& person) const;

 private:
  struct Resource {
    rdf::Quads about;
    rdf::Quads toward;
    bool hidden_links = false;
    bool complete = false;
  };

  const Resource& find(const rdf::Term& resource) const;

  const Profile& profile_;
  rdf::TermMap<Resource> resources_;
};

/// The "YYYY-MM-DD" that a literal starts with, if that is a date; else nothing.
std::string_view date_in(const rdf::Term& literal);

template <class Items>
void sort_unique(Items& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace reconciler::merge
