#pragma once

#include <algorithm>

#include "reconciler/config/section.hpp"
#include "reconciler/merge/key.hpp"
#include "reconciler/rdf/term.hpp"
#include "reconciler/select/selector.hpp"

namespace reconciler::merge {

inline bool contains(const rdf::Terms& terms, const rdf::Term& term) {
  return std::find(terms.begin(), terms.end(), term) != terms.end();
}

/// Graph IRIs: each whole, a start followed by `*`, or `*` followed by an end.
struct GraphPatterns {
  std::vector<std::string> patterns;

  bool match(const rdf::Term& graph) const;
};

/// The predicates that the guards compare. A birth date may be on the person or on a node.
struct GuardFields {
  rdf::Terms given_name;
  rdf::Terms family_name;
  rdf::Terms birth_date;
  rdf::Terms gender;
  rdf::Terms others;  ///< Of any kind.
};

/// Resources of a class that link to the profile's, such as mandates.
struct Dependent {
  rdf::Term type;
  /// Two that agree in all of these are twins. Both must have the first two.
  rdf::Terms identified_by;
};

/// What is merged and how; docs/merge-rules.md explains each part.
struct Profile {
  std::string name;  ///< Empty for the default one.
  rdf::Term type;
  rdf::Terms key_path;  ///< Any links, and then the key's own predicate. Empty if there is no key.
  const KeyScheme* scheme = &no_scheme();
  rdf::Term identity;
  rdf::Term modified;  ///< Dates a record, and gets the time of a merge.
  rdf::Terms fields;
  rdf::Terms node_links;     ///< Fields whose value is a node, such as the birth.
  rdf::Terms node_values;    ///< What those nodes say, such as the date.
  rdf::Terms single_valued;  ///< Kept single where they are, but copied nowhere.
  GuardFields guards;
  std::vector<Dependent> dependents;
  size_t largest_group = 50;
  GraphPatterns excluded;
  rdf::Terms excluded_types;  ///< A graph whose own IRI has one of these types is excluded too.
  GraphPatterns no_copies;
  /// Starts of graph IRIs, after which comes an organisation's name, up to a slash.
  std::vector<std::string> organisation_graphs;
  bool writes_tombstones = false;
  select::Selector strategy = select::Selector::First;
  rdf::TermMap<select::Selector> field_strategies;

  /// The predicate of the person's own statement that leads to the key.
  rdf::Term key_field() const { return key_path.empty() ? rdf::Term() : key_path[0].borrowed(); }
  /// The same, but nothing if the person carries the key directly.
  rdf::Term key_link() const { return key_path.size() > 1 ? key_field() : rdf::Term(); }
  rdf::Term key_value() const {
    return key_path.empty() ? rdf::Term() : key_path.back().borrowed();
  }
  bool links_node(const rdf::Term& predicate) const {
    return (predicate != key_value() && contains(key_path, predicate)) ||
           contains(node_links, predicate);
  }
  /// The start of the graph's IRI, up to the end of its organisation's name; or nothing.
  std::string_view organisation_of(const rdf::Term& graph) const;
  select::Selector strategy_for(const rdf::Term& field) const;
};

/// Belgian persons as the lblod stacks model them.
Profile person_profile();

/// `person_profile()` with whatever the `[profile]` section replaces.
Profile read_profile(const config::Section& section);

/// The default profile, and then those of `[profiles.NAME]` in the file's order.
class Profiles {
 public:
  Profiles() = default;
  /// From the root of the settings.
  explicit Profiles(const config::Section& settings);

  /// The default one for "" or "default". Throws `NotFound`.
  const Profile& named(std::string_view name) const;
  /// That one, or all for an empty name.
  std::vector<const Profile*> chosen(std::string_view name) const;
  const Profile& standard() const { return all_.front(); }
  void set_strategy(select::Selector strategy);

  auto begin() const { return all_.begin(); }
  auto end() const { return all_.end(); }

 private:
  std::vector<Profile> all_ = {person_profile()};
};

/// The names of the selectors that a merge can use.
const std::vector<std::string>& strategy_names();
/// Throws `WrongCall` for any other name.
select::Selector strategy_named(std::string_view name);

}  // namespace reconciler::merge
