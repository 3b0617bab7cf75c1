#pragma once

#include "batch.hpp"
#include "hash_index.hpp"
#include "reconciler/match/model.hpp"

namespace reconciler::service::view {

/// A model, and the indexes that go with it. They are made from the file, and not stored.
struct Catalog {
  /// Indexes all of the file, calling `pause` now and then.
  Catalog(match::Model learned, match::MasterRules configured, state::ViewFile& file,
          const std::function<void()>& pause);

  void add(const state::Source& source);
  /// Makes its master findable by a pinned value.
  void add_pin(state::ViewFile& file, const state::Decision& pin);

  /// The other sources in the file that share a telling key or a rare value with this one.
  Serials candidates_for(state::ViewFile& file, const state::Source& source) const;
  /// Those that share one of its rarer values, for a record too sparse to have keys.
  Serials sharing_a_value(const state::Source& source) const;

  const match::Model model;
  /// The stored model and the masters are an earlier version's, and `model` serves meanwhile.
  bool is_stand_in = false;
  /// With the order of day and month, which one master's dates may be too few to show.
  match::MasterRules rules;
  HashIndex keys;   ///< The model's candidate keys.
  HashIndex terms;  ///< `value_term` of each cell, and `word_term` of each of its words.
};

// Texts are as `text::fold_words` gives them, and the field as `field_key` does.
uint32_t value_term(std::string_view field, std::string_view folded);
uint32_t word_term(std::string_view word);
std::vector<std::string_view> words_in(std::string_view folded);

/// A pin's value as a cell would hold it.
std::string pinned_text(const state::Decision& pin);

}  // namespace reconciler::service::view
