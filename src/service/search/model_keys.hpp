#pragma once

#include <functional>

#include "hash_index.hpp"
#include "reconciler/match/model.hpp"
#include "reconciler/match/records.hpp"

namespace reconciler::service::search {

/// Up to this many records, each is a candidate for every other, as in the matcher:
/// keys that are learned from so few are not complete.
inline constexpr int64_t kAllCandidatesUpTo = 447;

/// The model's candidate keys of each row, under the number of its record.
std::vector<HashIndex::Entry> model_keys(const match::Records& records, const match::Model& model,
                                         const std::function<uint32_t(uint32_t row)>& number_of);

/// The records under these keys, rarest key first, until there are about `budget`.
std::vector<int64_t> follow_keys(const HashIndex& index, std::span<const HashIndex::Entry> keys,
                                 size_t budget);

}  // namespace reconciler::service::search
