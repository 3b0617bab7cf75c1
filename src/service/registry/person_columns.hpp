#pragma once

#include "reconciler/match/records.hpp"
#include "reconciler/match/role.hpp"
#include "reconciler/merge/plan.hpp"

namespace reconciler::service {

/// What a store says about somebody, whichever graph says it.
struct Person {
  struct Value {
    size_t column;
    rdf::Term term;
  };

  rdf::Term term;
  std::vector<std::string> keys;  ///< Valid or not, sorted.
  std::vector<Value> values;      ///< By column, and then the commonest first.
  std::string valid_key;          ///< The first, if there is any.
  bool has_several_keys = false;  ///< Valid ones.
  bool has_mistyped_key = false;
  /// How far the valid key settles who this is. A BIS number gives way to a national number.
  enum class Standing { Keyless, Provisional, Settled } standing = Standing::Keyless;
};

/// A profile's fields as the columns of a table. The profile must outlive it.
class PersonColumns {
 public:
  struct Column {
    std::string name;
    rdf::Terms predicates;
    std::optional<match::Role> role;
  };

  explicit PersonColumns(const merge::Profile& profile);

  const std::vector<Column>& all() const { return columns_; }
  /// Those that the profile tells; the matcher infers the others.
  std::vector<match::ColumnRole> roles() const;

  /// The snapshot must know the person and their nodes.
  Person read(const merge::Snapshot& snapshot, const rdf::Term& term) const;
  /// A member as the plan's records show them, without keys.
  Person read(const merge::Plan& plan, const rdf::Term& member) const;
  /// Somebody who has these keys, and nothing else yet.
  Person with_keys(rdf::Term term, std::vector<std::string> keys) const;

  /// Adds a row for the matcher, with the commonest value of each column.
  void add_row(const Person& person, match::Records& records) const;
  /// A value as people read it.
  std::string_view text_of(const Person::Value& value) const;
  std::string name_of(const Person& person) const;
  /// The texts that somebody may search for: the literals and the keys.
  std::vector<std::string> searched_texts(const Person& person) const;

 private:
  std::vector<Person::Value> values_in(const rdf::Quads& quads) const;

  const merge::Profile& profile_;
  std::vector<Column> columns_;
};

}  // namespace reconciler::service
