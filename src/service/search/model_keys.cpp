#include "model_keys.hpp"

#include "reconciler/match/comparer.hpp"
#include "reconciler/merge/snapshot.hpp"

namespace reconciler::service::search {

std::vector<HashIndex::Entry> model_keys(const match::Records& records, const match::Model& model,
                                         const std::function<uint32_t(uint32_t)>& number_of) {
  const match::Comparer comparer(records, model);
  std::vector<HashIndex::Entry> entries;
  for (uint32_t row = 0; row < records.size(); ++row) {
    const uint32_t number = number_of(row);
    for (const uint64_t key : comparer.keys(row))
      entries.push_back({static_cast<uint32_t>(key ^ key >> 32), number});
  }
  return entries;
}

std::vector<int64_t> follow_keys(const HashIndex& index, std::span<const HashIndex::Entry> keys,
                                 size_t budget) {
  // A key that very many share may still be one entity, which a few of them are enough to find.
  constexpr size_t kFromCommonKey = 2;
  std::vector<std::pair<size_t, uint32_t>> blocks;
  for (const auto& entry : keys) blocks.emplace_back(index.count(entry.key), entry.key);
  merge::sort_unique(blocks);
  std::vector<int64_t> records;
  for (const auto& [size, key] : blocks) {
    index.find(key, records, records.size() + size <= budget ? size : kFromCommonKey);
    merge::sort_unique(records);
  }
  return records;
}

}  // namespace reconciler::service::search
