#pragma once

#include "reconciler/match/records.hpp"
#include "reconciler/match/role.hpp"
#include "reconciler/merge/snapshot.hpp"

namespace reconciler::service {

/// The store's persons as the matcher's records: a row each, and a column for each of the profile's
/// fields. The profile must outlive it.
class PersonTable {
 public:
  struct Person {
    rdf::Term term;
    std::vector<std::string> keys;  ///< Valid or not, sorted.
    std::string valid_key;          ///< The first, if there is any.
    bool has_several_keys = false;  ///< Valid ones.
    bool has_mistyped_key = false;
    /// How far the valid key settles who this is. A BIS number gives way to a national number.
    enum class Standing { Keyless, Provisional, Settled } standing = Standing::Keyless;
  };

  explicit PersonTable(const merge::Profile& profile);

  /// The snapshot must know the person and their nodes.
  void add(const merge::Snapshot& snapshot, const rdf::Term& term);

  const match::Records& records() const { return records_; }
  const Person& operator[](uint32_t row) const { return persons_[row]; }
  /// Those that the profile tells; the matcher infers the others.
  std::vector<match::ColumnRole> roles() const;

 private:
  struct Column {
    std::string name;
    rdf::Terms predicates;
    std::optional<match::Role> role;
  };

  const merge::Profile& profile_;
  std::vector<Column> columns_;
  std::vector<Person> persons_;
  match::Records records_;
};

}  // namespace reconciler::service
