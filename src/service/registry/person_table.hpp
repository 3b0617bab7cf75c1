#pragma once

#include "person_columns.hpp"

namespace reconciler::service {

/// The store's persons as the matcher's records. The profile must outlive it.
class PersonTable {
 public:
  using Person = service::Person;

  explicit PersonTable(const merge::Profile& profile) : columns_(profile) {}

  /// The snapshot must know the person and their nodes.
  void add(const merge::Snapshot& snapshot, const rdf::Term& term) {
    Person& person = persons_.emplace_back(columns_.read(snapshot, term));
    columns_.add_row(person, records_);
    person.values = std::vector<Person::Value>();  // The row has them.
  }

  const match::Records& records() const { return records_; }
  const Person& operator[](uint32_t row) const { return persons_[row]; }
  std::vector<match::ColumnRole> roles() const { return columns_.roles(); }

 private:
  PersonColumns columns_;
  std::vector<Person> persons_;
  match::Records records_;
};

}  // namespace reconciler::service
