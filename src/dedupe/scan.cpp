#include "scan.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <limits>
#include <random>

#include "reconciler/base/error.hpp"
#include "reconciler/base/parallel.hpp"
#include "signature.hpp"

namespace reconciler::dedupe {
namespace {

struct BlockScan {
  std::vector<Rows::Place> places;
  std::vector<std::vector<uint64_t>> hashes;
  std::vector<uint32_t> id_ends;
};

using HashSecret = std::array<uint32_t, XXH3_SECRET_DEFAULT_SIZE / sizeof(uint32_t)>;

BlockScan scan_block(const table::Reader& reader, size_t index, const Plan& plan,
                     const HashSecret& secret, std::string& ids) {
  BlockScan scan;
  scan.hashes.resize(plan.comparisons.size());
  std::vector<Signer> signers(plan.comparisons.begin(), plan.comparisons.end());
  const auto row = reader.cursor();
  for (row->seek(reader.block(index)); row->next();) {
    scan.places.push_back({row->text().data(), static_cast<uint32_t>(row->text().size()),
                           static_cast<uint32_t>(row->cells().size())});
    for (size_t i = 0; i < signers.size(); ++i) {
      const std::string_view signature = signers[i].sign(*row);
      const uint64_t hash =
          XXH3_64bits_withSecret(signature.data(), signature.size(), &secret, sizeof secret);
      scan.hashes[i].push_back(signers[i].skips(*row) ? kSkipped : hash | 1);
    }
    if (!plan.id) continue;
    ids += row->cell(*plan.id);
    scan.id_ends.push_back(ids.size());
  }
  reader.release(reader.block(index));
  return scan;
}

}  // namespace

Scan scan_rows(const table::Reader& reader, const Plan& plan) {
  HashSecret secret;
  std::random_device random;
  for (uint32_t& word : secret) word = random();

  Scan scan;
  Rows& rows = scan.rows;
  std::vector<BlockScan> blocks(reader.block_count());
  rows.id_storage.resize(blocks.size());
  parallel_for(blocks.size(), [&](size_t index) {
    std::string ids;
    blocks[index] = scan_block(reader, index, plan, secret, ids);
    rows.id_storage[index] = ids;
  });

  size_t count = 0;
  for (const BlockScan& block : blocks) count += block.places.size();
  if (count >= std::numeric_limits<RowNumber>::max()) {
    throw Error(Fault::TooLarge, "{} has over four billion rows", reader.name());
  }
  rows.places.reserve(count);
  if (plan.id) rows.ids.reserve(count);
  scan.hashes.resize(plan.comparisons.size());
  for (auto& hashes : scan.hashes) hashes.reserve(count);
  for (size_t index = 0; index < blocks.size(); ++index) {
    const BlockScan block = std::move(blocks[index]);
    rows.block_starts.push_back(rows.size());
    rows.places.insert(rows.places.end(), block.places.begin(), block.places.end());
    for (size_t i = 0; i < scan.hashes.size(); ++i) {
      scan.hashes[i].insert(scan.hashes[i].end(), block.hashes[i].begin(), block.hashes[i].end());
    }
    uint32_t begin = 0;
    for (const uint32_t end : block.id_ends) {
      rows.ids.emplace_back(rows.id_storage[index].data() + begin, end - begin);
      begin = end;
    }
  }
  rows.block_starts.push_back(rows.size());
  return scan;
}

}  // namespace reconciler::dedupe
