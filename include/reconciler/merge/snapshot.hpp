#pragma once

#include <functional>

#include "reconciler/merge/profile.hpp"
#include "reconciler/merge/quad_list.hpp"
#include "reconciler/rdf/change.hpp"

namespace reconciler::merge {

/// Graphs that a profile excludes.
struct Exclusions {
  rdf::TermSet graphs;
  bool has_all_typed = false;  ///< Whether any other graph can be judged by its name alone.
};

/// Everything that a store says about, and with, some resources. Plans are made from this alone.
/// Quads in excluded graphs are kept apart.
class Snapshot {
 public:
  explicit Snapshot(const Profile& profile) : profile_(profile) {}

  const Profile& profile() const { return profile_; }

  /// Gives at least those of some graphs that the profile excludes.
  using ExcludedAmong = std::function<Exclusions(const rdf::Terms&)>;

  /// Learns new `resources` from `quads`: each quad, once, that has one as its subject or object.
  /// It asks about a graph at most once.
  void learn(const rdf::Terms& resources, const rdf::Quads& quads,
             const ExcludedAmong& excluded_among);
  bool knows(const rdf::Term& resource) const { return resources_.contains(resource); }
  void apply(const rdf::Change& change);
  /// A snapshot of these resources alone that shows the excluded graphs too. An undo needs it,
  /// since a merge may have written to a graph before that was excluded.
  Snapshot unfiltered(const rdf::Terms& resources) const;

  // These throw for a resource that was not learnt. Nothing is ever said about a literal.
  const rdf::Quads& about(const rdf::Term& subject) const { return find(subject).about; }
  const rdf::Quads& toward(const rdf::Term& object) const { return find(object).toward.quads(); }
  /// Whether it is among those `toward` its object.
  bool has_link(const rdf::Quad& quad) const { return find(quad.object).toward.contains(quad); }
  /// The quads of excluded graphs that have it as their subject or object.
  const rdf::Quads& hidden(const rdf::Term& resource) const { return find(resource).hidden; }

  bool has_type(const rdf::Term& person) const;
  /// Its classes, sorted. A tombstone is none.
  rdf::Terms types_of(const rdf::Term& resource) const;
  /// The keys that a statement on the key's path leads to: through `graph`, or else through any.
  std::vector<std::string> keys_via(const rdf::Quad& step, const rdf::Term* graph = {}) const;
  bool leads_to(const std::string& key, const rdf::Quad& step, const rdf::Term* graph = {}) const;
  /// Sorted, each once.
  std::vector<std::string> keys_of(const rdf::Term& person) const;
  /// The identifiers and other nodes that a person links to, and as far as those are known, the
  /// further nodes on the way to a key.
  rdf::Terms nodes_of(const rdf::Term& person) const;

 private:
  struct Resource {
    rdf::Quads about;
    QuadList toward;
    rdf::Quads hidden;
    bool complete = false;
  };

  const Resource& find(const rdf::Term& resource) const;
  bool is_excluded(const rdf::Term& graph) const;
  /// Files the quad under its subject and its object, where `wanted` gives them.
  void file(const rdf::Quad& quad, const auto& wanted);

  const Profile& profile_;
  rdf::TermMap<Resource> resources_;
  rdf::TermMap<bool> excluded_;  ///< For each graph that was met.
  bool knows_typed_graphs_ = false;
};

/// The place of a value: the quad without its object.
inline rdf::Quad slot_of(const rdf::Quad& quad) {
  return {quad.subject, quad.predicate, {}, quad.graph};
}

/// The "YYYY-MM-DD" that a literal starts with, if that is a date; else nothing.
std::string_view date_in(const rdf::Term& literal);

/// The same for a birth, where a month or day may be unknown: "00", or left out. It gives the part
/// before the first that is unknown, so two dates agree if one starts with the other.
std::string_view birth_date_in(const rdf::Term& literal);

template <class Items>
void sort_unique(Items& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace reconciler::merge
