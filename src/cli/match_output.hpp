#pragma once

#include "match_input.hpp"
#include "reconciler/base/output_file.hpp"
#include "reconciler/match/comparer.hpp"
#include "reconciler/match/master.hpp"
#include "reconciler/match/matcher.hpp"

// The formats of `match`. In all of them, clusters count from 1.
namespace reconciler::cli {

/// One file keeps its own bytes. Several become one table with a `source` column.
void write_clusters(const MatchInput& input, const match::Clustering& clustering,
                    OutputFile& output);

void write_golden(const MatchInput& input, const match::Clustering& clustering,
                  const match::MasterBuilder& masters, OutputFile& output);

/// With `trace`, each document also says which sources each value came from.
void write_documents(const MatchInput& input, const match::Clustering& clustering,
                     const match::MasterBuilder& masters, bool trace, OutputFile& output);

void write_doubtful(const MatchInput& input, const match::Clustering& clustering,
                    OutputFile& output);

void write_explanation(const match::Explanation& explanation, bool is_distance, bool together,
                       OutputFile& output);

}  // namespace reconciler::cli
