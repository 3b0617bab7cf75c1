#include "directory.hpp"

#include <mutex>

#include "../search/model_keys.hpp"
#include "reconciler/match/matcher.hpp"
#include "reconciler/match/outsiders.hpp"

namespace reconciler::service {
namespace {

uint32_t resource_term(const rdf::Term& resource) { return resource.hash(); }

bool says_the_same(const Person& a, const Person& b) {
  const auto parts = [](const Person::Value& it) { return std::tie(it.column, it.term); };
  return a.keys == b.keys && std::ranges::equal(a.values, b.values, {}, parts, parts);
}

}  // namespace

std::vector<std::string> searched_texts(const PersonColumns& columns, const merge::Plan& plan) {
  std::vector<std::string> texts;
  for (const rdf::Term& member : plan.members)
    std::ranges::move(columns.searched_texts(columns.read(plan, member)), back_inserter(texts));
  merge::sort_unique(texts);
  return texts;
}

void Directory::update(const merge::Snapshot& snapshot, std::span<const rdf::Term> terms) {
  std::vector<uint32_t> changed;
  search::Findable findable;
  std::vector<search::HashIndex::Entry> nodes, keys;
  for (const rdf::Term& term : terms) {
    const Listed before = find(term);
    if (!snapshot.has_type(term)) {
      if (before) put(term, nullptr);
      continue;
    }
    const auto person = std::make_shared<const Person>(columns.read(snapshot, term));
    const uint32_t number = put(term, person);
    for (const rdf::Term& node : snapshot.nodes_of(term))
      nodes.push_back({resource_term(node), number});
    if (before && says_the_same(*before, *person)) continue;
    changed.push_back(number);
    for (const std::string& key : person->keys) keys.push_back({search::word_term(key), number});
    for (const std::string& text : columns.searched_texts(*person)) findable.add("", text, number);
  }
  by_resource_.insert(nodes);
  by_key_.insert(keys);
  words_.insert(findable);
  changes_since_learning_ += changed.size();
  if (learned_) add_keys(changed, *learned_);
}

uint32_t Directory::put(const rdf::Term& term, Listed person) {
  const uint32_t number = number_of(term).value_or(slots_.size());
  const std::unique_lock lock(mutex_);
  if (number == slots_.size()) {
    slots_.push_back({term});
    by_resource_.insert(std::array{search::HashIndex::Entry{resource_term(term), number}});
  }
  slots_[number].person = std::move(person);
  return number;
}

void Directory::add_merges(const state::Entries& entries) {
  search::Findable findable;
  for (const state::Entry& entry : entries) {
    if (entry.profile != profile.name || entry.kind == state::Kind::Undo) continue;
    for (const std::string& text : searched_texts(columns, entry.plan))
      findable.add("", text, entry.id);
  }
  words_of_merges_.insert(findable);
}

bool Directory::has_outgrown_model() const {
  return changes_since_learning_ > (learned_ ? learned_->model.learned_from() / 4 : 0);
}

match::Records Directory::records_of(std::span<const uint32_t> numbers) const {
  match::Records records;
  for (const uint32_t number : numbers) columns.add_row(*slots_[number].person, records);
  return records;
}

void Directory::add_keys(std::span<const uint32_t> numbers, Learned& into) const {
  if (numbers.empty()) return;
  into.keys.insert(search::model_keys(records_of(numbers), into.model,
                                      [&](uint32_t row) { return numbers[row]; }));
}

void Directory::learn(match::Settings settings) {
  std::vector<uint32_t> living;
  for (uint32_t number = 0; number < slots_.size(); ++number) {
    if (slots_[number].person) living.push_back(number);
  }
  changes_since_learning_ = 0;
  if (living.empty()) return;
  settings.roles = columns.roles();
  // A column for names, even an empty one, would have organisations matched as people are.
  for (match::ColumnRole& it : settings.roles) {
    const auto column = std::ranges::find(columns.all(), it.column, &PersonColumns::Column::name);
    if (column != columns.all().end() && column->predicates.empty()) it.role = match::Role::Ignore;
  }
  auto learned = std::make_shared<Learned>(
      match::for_outsiders(match::learn(records_of(living), settings, {.threads = 1})));
  add_keys(living, *learned);
  const std::unique_lock lock(mutex_);
  learned_ = std::move(learned);
}

size_t Directory::size() const {
  const std::shared_lock lock(mutex_);
  return slots_.size();
}

Directory::Listed Directory::at(size_t number) const {
  const std::shared_lock lock(mutex_);
  return slots_[number].person;
}

std::optional<uint32_t> Directory::number_of(const rdf::Term& term) const {
  const std::shared_lock lock(mutex_);
  std::vector<int64_t> numbers;
  by_resource_.find(resource_term(term), numbers);
  for (const int64_t number : numbers) {
    if (slots_[number].term == term) return number;
  }
  return std::nullopt;
}

Directory::Listed Directory::find(const rdf::Term& term) const {
  const auto number = number_of(term);
  return number ? at(*number) : nullptr;
}

std::vector<int64_t> Directory::holders_of(const std::string& key) const {
  std::vector<int64_t> numbers;
  by_key_.find(search::word_term(key), numbers);
  std::erase_if(numbers, [&](int64_t number) {
    const Listed person = at(number);
    return !person || !std::ranges::binary_search(person->keys, key);
  });
  return numbers;
}

void Directory::each_found(const std::string& words, const std::vector<match::NameGroup>& nicknames,
                           const std::function<bool(const Person&)>& visit) const {
  const search::TextQuery query(words_, words, {}, nicknames);
  query.each(-1, [&](uint32_t number, int64_t) {
    const Listed person = at(number);
    return !person || !query.is_met_by(columns.searched_texts(*person)) || visit(*person);
  });
}

rdf::Terms Directory::concerned_by(const rdf::Term& resource) const {
  const std::shared_lock lock(mutex_);
  std::vector<int64_t> numbers;
  by_resource_.find(resource_term(resource), numbers);
  rdf::Terms persons;
  for (const int64_t number : numbers) persons.push_back(slots_[number].term);
  return persons;
}

std::shared_ptr<const Directory::Learned> Directory::learned() const {
  const std::shared_lock lock(mutex_);
  return learned_;
}

}  // namespace reconciler::service
