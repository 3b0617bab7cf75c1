#pragma once

#include <nlohmann/json.hpp>

#include "../search/text_index.hpp"
#include "reconciler/match/model.hpp"
#include "reconciler/match/records.hpp"
#include "reconciler/service/reconcile/reconcile.hpp"

namespace reconciler::service::reconcile {

struct Property {
  std::string id;
  match::Role role = match::Role::Text;
  std::vector<std::string> aliases;
  bool may_be_national_number = false;
};

struct Entity {
  std::string id;
  std::map<std::string, std::vector<std::string>> values;  ///< By property, the likeliest first.
  std::string name;
  std::string description;
};

/// One way to read a query: a value by property.
using Reading = std::map<std::string, std::string>;

/// Some entities as the matcher's records.
struct Gathered {
  std::shared_ptr<const void> backing;  ///< What the records point into.
  match::Records records;
  std::map<std::string, std::vector<uint32_t>> rows;  ///< By the entity's id.
};

/// Entities, each of which has one or more numbered records. Safe to share between threads.
class Collection {
 public:
  struct Index {
    const match::Model& model;
    const search::HashIndex& keys;
    const search::TextIndex& text;
  };

  Collection(Described its_type, match::Settings rules, const Settings& settings)
      : type(std::move(its_type)), matching(std::move(rules)), settings_(settings) {}
  virtual ~Collection() = default;

  const std::vector<Property>& properties() const { return properties_; }
  /// By its id, an alias or the name of its role. Throws `BadInput`, which lists them.
  const Property& require(std::string_view name) const;
  const Property* with_role(match::Role role) const;
  bool is_withheld(const Property& property) const;
  /// The living entity for an id, with a name, and without what is withheld.
  std::optional<Entity> find(const std::string& id) const;

  /// Nothing while the collection is empty.
  virtual std::optional<Index> index() const = 0;
  /// The ids of those that a search for these words finds, the best first.
  virtual std::vector<std::string> ids_found(const std::string& words, size_t limit) const = 0;
  /// Records to compare with this reading beside those that the index gives: all, if they are few.
  virtual std::vector<int64_t> sure_candidates(const Reading& reading) const = 0;
  /// The entities that have these records.
  virtual Gathered gather(const std::vector<int64_t>& records) const = 0;
  virtual void add_row(const Reading& reading, match::Records& records) const = 0;
  /// Whether a rule outside the matcher would keep them apart.
  virtual bool keeps_apart(const Reading& /*reading*/, const std::string& /*id*/) const {
    return false;
  }

  const Described type;
  const match::Settings matching;

 protected:
  /// Its living id, and all its values.
  virtual std::optional<Entity> read(const std::string& id) const = 0;

  std::vector<Property> properties_;

 private:
  void add_labels(Entity& entity) const;

  const Settings settings_;
};

}  // namespace reconciler::service::reconcile
