#include <numeric>

#include "../registry/directory_keeper.hpp"
#include "../search/model_keys.hpp"
#include "collection.hpp"
#include "reconciler/base/error.hpp"

namespace reconciler::service::reconcile {
namespace {

const std::string kKeyProperty = "key";
/// A part of the persons would give wrong matches, so a request waits for all, as clients allow.
constexpr std::chrono::seconds kWaitForPersons{25};

class Persons : public Collection {
 public:
  Persons(DirectoryKeeper::Opened opened, const match::Settings& rules, const Settings& settings)
      : Collection(type_of_persons(opened.directory.profile), rules, settings),
        opened_(std::move(opened)) {
    for (const PersonColumns::Column& column : columns_.all()) {
      if (column.predicates.empty()) continue;
      Property& property = properties_.emplace_back(Property{column.name, role_of(column)});
      for (const rdf::Term& predicate : column.predicates)
        property.aliases.push_back(predicate.name());
      property.may_be_national_number = property.role == match::Role::Identifier;
    }
    if (directory_.profile.key_path.empty()) return;
    const bool is_email = &scheme_ == &merge::email_scheme();
    properties_.push_back({kKeyProperty,
                           is_email ? match::Role::Email : match::Role::Identifier,
                           {scheme_.facts.name},
                           !is_email && &scheme_ != &merge::kbo_scheme()});
  }

  std::optional<Index> index() const override {
    if (!learned_) return std::nullopt;
    return Index{learned_->model, learned_->keys, directory_.words()};
  }

  std::vector<std::string> ids_found(const std::string& words, size_t limit) const override {
    std::vector<std::string> ids;
    directory_.each_found(words, matching.nicknames, [&](const Person& listed) {
      const auto person = opened_.living(listed.term);
      if (person && std::ranges::count(ids, person->term.name()) == 0)
        ids.push_back(person->term.name());
      return ids.size() < limit;
    });
    return ids;
  }

  std::vector<int64_t> sure_candidates(const Reading& reading) const override {
    if (directory_.size() > search::kAllCandidatesUpTo) {
      const Person asked = keyed(reading);
      return asked.keys.empty() ? std::vector<int64_t>() : directory_.holders_of(asked.keys[0]);
    }
    std::vector<int64_t> all(directory_.size());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }

  Gathered gather(const std::vector<int64_t>& records) const override {
    Gathered gathered;
    for (const int64_t number : records) {
      const auto listed = directory_.at(number);
      const auto person = listed && opened_.is_behind ? opened_.living(listed->term) : listed;
      if (!person || gathered.rows.contains(person->term.name())) continue;
      gathered.rows[person->term.name()].push_back(gathered.records.size());
      columns_.add_row(*person, gathered.records);
    }
    return gathered;
  }

  void add_row(const Reading& reading, match::Records& records) const override {
    Person asked = keyed(reading);
    for (size_t column = 0; column < columns_.all().size(); ++column) {
      const auto value = reading.find(columns_.all()[column].name);
      if (value == reading.end()) continue;
      const bool is_iri = value->second.find("://") != std::string::npos;
      asked.values.push_back(
          {column, is_iri ? rdf::Term::iri(value->second) : rdf::Term::literal(value->second)});
    }
    columns_.add_row(asked, records);
  }

  /// Two valid keys of a kind are two people.
  bool keeps_apart(const Reading& reading, const std::string& id) const override {
    const Person asked = keyed(reading);
    const auto person = directory_.find(rdf::Term::named(id));
    return person && !asked.valid_key.empty() && person->standing == asked.standing &&
           std::ranges::count(person->keys, asked.valid_key) == 0;
  }

 private:
  match::Role role_of(const PersonColumns::Column& column) const {
    if (column.role || !learned_) return column.role.value_or(match::Role::Text);
    const auto& roles = learned_->model.roles();
    const auto found = std::ranges::find(roles, column.name, &match::ColumnRole::column);
    return found == roles.end() ? match::Role::Text : found->role;
  }

  Person keyed(const Reading& reading) const {
    const auto text = reading.find(kKeyProperty);
    const auto key = text == reading.end() ? std::nullopt : scheme_.key_of(text->second);
    return key ? columns_.with_keys({}, {*key}) : Person();
  }

  std::optional<Entity> read(const std::string& id) const override {
    const auto person = id.find(':') == id.npos ? nullptr : opened_.living(rdf::Term::named(id));
    if (!person) return std::nullopt;
    Entity entity{person->term.name(), {{kKeyProperty, person->keys}}};
    for (const Person::Value& value : person->values)
      entity.values[columns_.all()[value.column].name].emplace_back(columns_.text_of(value));
    return entity;
  }

  const DirectoryKeeper::Opened opened_;
  const Directory& directory_ = opened_.directory;
  const PersonColumns& columns_ = directory_.columns;
  const merge::KeyScheme& scheme_ = *directory_.profile.scheme;
  const std::shared_ptr<const Directory::Learned> learned_ = directory_.learned();
};

/// Of `[match]`, which describes the single view's fields, what also suits the store's.
match::Settings for_persons(const match::Settings& matching) {
  return {.nicknames = matching.nicknames, .threshold = matching.threshold};
}

}  // namespace

Described type_of_persons(const merge::Profile& profile) {
  const std::string iri = profile.type.name();
  return {{"id", iri}, {"name", iri.substr(iri.find_last_of("/#:") + 1)}};
}

void prepare_persons(Registry& registry, const merge::Profile& profile,
                     const match::Settings& matching) {
  const match::Settings rules = for_persons(matching);
  registry.directories.of(profile).open({}, &rules);
}

Opened open_persons(Registry& registry, const merge::Profile& profile,
                    const match::Settings& matching, const Settings& settings) {
  const match::Settings rules = for_persons(matching);
  auto opened = registry.directories.of(profile).open(kWaitForPersons, &rules);
  const auto& [is_whole, done, total, error] = opened.progress;
  if (!is_whole) {
    throw Error(Fault::Unavailable, "{} of {} persons have been read so far; try again later{}{}",
                done, total, error.empty() ? "" : ". ", error);
  }
  return std::make_shared<Persons>(std::move(opened), rules, settings);
}

}  // namespace reconciler::service::reconcile
