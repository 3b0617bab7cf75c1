#pragma once

#include <map>

#include "reconciler/state/journal.hpp"
#include "reconciler/store/quad_store.hpp"

/// Writing the entries of a batch together, reading back, and repeating what did not arrive.
namespace reconciler::service {

/// Why, by the index of each entry that did not end as planned.
using WriteFailures = std::map<size_t, std::string>;

WriteFailures write_additions(store::QuadStore& store, const state::Entries& entries);
WriteFailures write_removals(store::QuadStore& store, const state::Entries& entries);
/// Removes as much as it can. Only quads that the store has are named, since a store that refused
/// to insert one may also refuse the request that deletes it.
void withdraw(store::QuadStore& store, state::Entries entries);

}  // namespace reconciler::service
