#pragma once

#include "reconciler/golden/master.hpp"
#include "reconciler/golden/names.hpp"
#include "reconciler/match/matcher.hpp"
#include "reconciler/table/writing.hpp"

// The formats of `match`. In all of them, clusters count from 1.
namespace reconciler::golden {

/// The table that the records came from, with its own bytes and two more columns.
void write_clusters(const table::Table& table, const match::Records& records,
                    const match::Clustering& clustering, const table::Sink& sink);

/// Several sources as one table, with a `source` column.
void write_joined_clusters(const match::Records& records, const match::Clustering& clustering,
                           const table::Sink& sink);

void write_golden(const Names& names, const match::Clustering& clustering,
                  const MasterBuilder& masters, const table::Sink& sink);

/// With `trace`, each document also says which sources each value came from.
void write_documents(const Names& names, const match::Clustering& clustering,
                     const MasterBuilder& masters, bool trace, const table::Sink& sink);

void write_doubtful(const Names& names, const match::Clustering& clustering,
                    const table::Sink& sink);

/// The doubtful pairs, and then those that hold the clusters together, the least sure first. Each
/// has a blank `same` to make a label of it, and the cells of both records.
void write_pairs(const Names& names, const match::Clustering& clustering, const table::Sink& sink);

}  // namespace reconciler::golden
