#pragma once

#include "../search/text_query.hpp"
#include "batch.hpp"
#include "reconciler/match/model.hpp"

namespace reconciler::service::view {

/// A model, and the indexes that go with it. They are made from the file, and not stored.
struct Catalog {
  /// Indexes all of the file, calling `pause` now and then.
  Catalog(match::Model learned, match::MasterRules configured, state::ViewFile& file,
          const std::function<void()>& pause);

  void add(const state::Source& source);
  /// Whether it has much that a view of so many sources has no longer. Nothing ever leaves it.
  bool is_cluttered(int64_t sources) const;
  /// Makes its master findable by a pinned value.
  void add_pin(state::ViewFile& file, const state::Decision& pin);

  /// The other sources in the file that share a telling key or a rare value with this one.
  Serials candidates_for(state::ViewFile& file, const state::Source& source) const;
  /// Those that share one of its rarer values, for a record too sparse to have keys.
  Serials sharing_a_value(const state::Source& source) const;

  /// Brings up to date whose master each source is, for all or for these.
  void read_masters(state::ViewFile& file);
  void read_masters(state::ViewFile& file, const Serials& sources);
  /// Each once.
  std::vector<int64_t> masters_of(const Serials& sources) const;
  const search::HashIndex& keys() const { return keys_; }
  const search::TextIndex& text() const { return text_; }
  /// Its hits are masters.
  search::TextQuery query(const std::string& words,
                          const search::TextQuery::Filters& filters) const;

  const match::Model model;
  /// The stored model and the masters are an earlier version's, and `model` serves meanwhile.
  bool is_stand_in = false;
  /// With the order of day and month, which one master's dates may be too few to show.
  match::MasterRules rules;

 private:
  void set_master(Serial source, int64_t master);

  int64_t indexed_ = 0;     ///< States of sources, also of those that are gone or were previewed.
  search::HashIndex keys_;  ///< The model's candidate keys.
  search::TextIndex text_;  ///< Its fields are named by `field_key`.
  mutable std::shared_mutex masters_mutex_;
  std::vector<uint32_t> masters_ = {0};  ///< By serial.
};

/// A pin's value as a cell would hold it.
std::string pinned_text(const state::Decision& pin);

}  // namespace reconciler::service::view
