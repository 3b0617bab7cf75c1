#pragma once

#include "batch.hpp"
#include "reconciler/golden/master.hpp"

namespace reconciler::service::view {

/// A master with its values chosen and its pins applied.
class Golden {
 public:
  struct Value {
    std::string field;
    std::vector<std::string> texts;  ///< Several only for `selectDistinct`.
    Rows origins;
    int64_t pin = 0;
  };

  /// What the file holds of a master, which must be a living one.
  struct Stored {
    Stored(state::ViewFile& file, int64_t id);

    std::vector<state::Source> sources;
    state::Decisions pins;
  };

  Golden(Stored stored, const match::MasterRules& rules);
  Golden(state::ViewFile& file, const match::MasterRules& rules, int64_t id)
      : Golden(Stored(file, id), rules) {}

  int64_t id() const { return batch_[0].master; }
  const Batch& batch() const { return batch_; }
  /// By system, then by id.
  const Rows& rows() const { return master_.rows; }
  const state::Decisions& pins() const { return pins_; }
  /// Those that are not blank, or are pinned, by `field_key`.
  std::map<std::string, Value> values() const;

  /// `{"_id", "master", "sources"}`, and then the members of `more`.
  std::string json(const nlohmann::ordered_json& more) const;
  std::string json() const;

 private:
  std::string values_json() const;

  Batch batch_;
  golden::Master master_;
  state::Decisions pins_;
};

}  // namespace reconciler::service::view
