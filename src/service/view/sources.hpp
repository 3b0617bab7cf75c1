#pragma once

#include "edit.hpp"

namespace reconciler::service::view {

/// Removes the pins whose value only this source has had, from its master and from those that a
/// decision has parted it from.
void drop_pins_from(state::ViewFile& file, const state::Source& source);

/// Removes it, with its reviews and what says nothing without it. `settle` must follow.
void remove_source(Edit& edit, const state::Source& source);

/// What is `uncorrected` once `old` has been corrected to this document.
std::string uncorrected_after(const state::Source& old, const std::string& document);

/// Gives these new or changed sources their masters, regroups what removals have left, and has the
/// model follow.
void settle(Edit& edit, const Serials& changed, bool has_new_fields);

void count_sources(const std::string& change, int64_t count);

}  // namespace reconciler::service::view
