#include "scan.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <random>

#include "reconciler/base/error.hpp"
#include "reconciler/base/in_order.hpp"
#include "signature.hpp"

namespace reconciler::dedupe {
namespace {

using HashSecret = std::array<uint32_t, XXH3_SECRET_DEFAULT_SIZE / sizeof(uint32_t)>;

struct BlockScan {
  std::vector<Rows::Place> places;
  std::array<std::vector<uint64_t>, 2> hashes;
  std::string ids;
  std::vector<uint32_t> id_ends;

  void clear() {
    places.clear();
    for (auto& list : hashes) list.clear();
    ids.clear();
    id_ends.clear();
  }
};

void scan_block(const table::Reader& reader, size_t index, const Plan& plan,
                const HashSecret& secret, BlockScan& scan) {
  scan.clear();
  std::vector<Signer> signers;
  signers.reserve(plan.comparisons.size());
  for (const Comparison& comparison : plan.comparisons) signers.emplace_back(comparison, reader);
  const auto row = reader.cursor();
  for (row->seek(reader.block(index)); row->next();) {
    scan.places.push_back({row->text().data(), static_cast<uint32_t>(row->text().size()),
                           static_cast<uint32_t>(row->cells().size())});
    std::array<std::string_view, 2> sketches;
    for (size_t i = 0; i < signers.size(); ++i) sketches[i] = signers[i].sketch(*row);
    for (size_t i = 0; i < signers.size(); ++i) {
      const uint64_t hash =
          XXH3_64bits_withSecret(sketches[i].data(), sketches[i].size(), &secret, sizeof secret);
      scan.hashes[i].push_back(signers[i].skips(*row) ? kSkipped : hash | 1);
    }
    if (!plan.id) continue;
    scan.ids += row->cell(*plan.id);
    scan.id_ends.push_back(scan.ids.size());
  }
  reader.release(reader.block(index));
}

/// Makes room for what the remaining blocks are likely to bring, which saves copying.
template <class T>
void make_room(std::vector<T>& all, size_t more, double share_read) {
  const size_t needed = all.size() + more;
  if (needed <= all.capacity()) return;
  // The first blocks may mislead, but so much room costs nothing while it is not touched.
  const size_t most = std::max(needed * 64, (size_t{256} << 20) / sizeof(T));
  all.reserve(std::min<size_t>(needed * 1.25 / share_read, most));
}

template <class T>
void append_all(std::vector<T>& all, const std::vector<T>& more, double share_read) {
  make_room(all, more.size(), share_read);
  all.insert(all.end(), more.begin(), more.end());
}

}  // namespace

Scan scan_rows(const table::Reader& reader, const Plan& plan) {
  HashSecret secret;
  std::random_device random;
  for (uint32_t& word : secret) word = random();

  Scan scan;
  Rows& rows = scan.rows;
  scan.hashes.resize(plan.comparisons.size());
  rows.id_storage.resize(reader.block_count());
  const auto collect = [&](size_t index, const BlockScan& block) {
    if (rows.size() + block.places.size() > plan.most_rows) {
      throw Error(Fault::TooLarge, "{} has over {} rows", reader.name(), plan.most_rows);
    }
    const double share_read = (index + 1.0) / reader.block_count();
    rows.block_starts.push_back(rows.size());
    append_all(rows.places, block.places, share_read);
    for (size_t i = 0; i < scan.hashes.size(); ++i) {
      append_all(scan.hashes[i], block.hashes[i], share_read);
    }
    const std::string_view ids = rows.id_storage[index] = block.ids;
    make_room(rows.ids, block.id_ends.size(), share_read);
    uint32_t begin = 0;
    for (const uint32_t end : block.id_ends) {
      rows.ids.push_back(ids.substr(begin, end - begin));
      begin = end;
    }
  };
  in_order<BlockScan>(
      reader.block_count(),
      [&](size_t index, BlockScan& block) { scan_block(reader, index, plan, secret, block); },
      collect);
  rows.block_starts.push_back(rows.size());
  return scan;
}

}  // namespace reconciler::dedupe
