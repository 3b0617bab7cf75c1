#pragma once

#include <filesystem>

#include "reconciler/golden/names.hpp"
#include "reconciler/match/matcher.hpp"

/// Pairs that a person has judged.
namespace reconciler::golden {

/// Adds the pairs in a table with the columns `first`, `second` and `same` to the run's decisions.
/// A row whose `same` is blank has yet to be judged. Throws `BadInput`, naming the line.
void read_labels(const std::filesystem::path& path, const Names& names, match::Run& run);

/// Throws `BadInput` if two records were to stay apart, but other decisions made them one.
void refuse_contradictions(const match::Run& run, const match::Clustering& clustering,
                           const Names& names);

}  // namespace reconciler::golden
