#pragma once

#include <memory>
#include <shared_mutex>

#include "../search/text_query.hpp"
#include "person_columns.hpp"
#include "reconciler/match/model.hpp"
#include "reconciler/state/journal.hpp"

namespace reconciler::service {

/// One profile's living persons in memory, and the words of its merges. One thread may write while
/// any number read.
class Directory {
 public:
  using Listed = std::shared_ptr<const Person>;

  /// A model of the persons, with their candidate keys under it.
  struct Learned {
    explicit Learned(match::Model its) : model(std::move(its)) {}

    const match::Model model;
    search::HashIndex keys;
  };

  explicit Directory(const merge::Profile& its) : profile(its), columns(its) {}

  /// Takes these as the snapshot has them, with their nodes, and drops those who are no persons.
  void update(const merge::Snapshot& snapshot, std::span<const rdf::Term> terms);
  void add_merges(const state::Entries& entries);
  /// Whether there is no model, or so much has changed that it should be learned again.
  bool has_outgrown_model() const;
  void learn(match::Settings settings);

  /// Numbers go from 0 up to this, and a person keeps theirs.
  size_t size() const;
  /// These two give null for somebody who is not there, or no longer.
  Listed at(size_t number) const;
  Listed find(const rdf::Term& term) const;
  std::vector<int64_t> holders_of(const std::string& key) const;
  /// Gives those who hold these words, the best first, for as long as `visit` returns true.
  void each_found(const std::string& words, const std::vector<match::NameGroup>& nicknames,
                  const std::function<bool(const Person&)>& visit) const;
  /// At least the persons who are this resource, or have it as a node.
  rdf::Terms concerned_by(const rdf::Term& resource) const;
  /// Null until it has been learned.
  std::shared_ptr<const Learned> learned() const;

  const search::TextIndex& words() const { return words_; }
  /// Its records are entries of the journal, under the words that their members had.
  const search::TextIndex& words_of_merges() const { return words_of_merges_; }

  const merge::Profile& profile;
  const PersonColumns columns;

 private:
  struct Slot {
    rdf::Term term;
    Listed person;
  };

  std::optional<uint32_t> number_of(const rdf::Term& term) const;
  uint32_t put(const rdf::Term& term, Listed person);
  match::Records records_of(std::span<const uint32_t> numbers) const;
  void add_keys(std::span<const uint32_t> numbers, Learned& into) const;

  mutable std::shared_mutex mutex_;
  std::vector<Slot> slots_;
  std::shared_ptr<Learned> learned_;
  size_t changes_since_learning_ = 0;

  search::HashIndex by_resource_;
  search::HashIndex by_key_;
  search::TextIndex words_;
  search::TextIndex words_of_merges_;
};

/// What an entry can be found by: the texts of its members before it.
std::vector<std::string> searched_texts(const PersonColumns& columns, const merge::Plan& plan);

}  // namespace reconciler::service
