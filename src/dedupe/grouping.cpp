#include "grouping.hpp"

#include <algorithm>
#include <bit>
#include <mutex>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "reconciler/base/parallel.hpp"
#include "scan.hpp"
#include "signature.hpp"

namespace reconciler::dedupe {
namespace {

struct HashedRow {
  uint32_t hash = 0;  ///< Odd, or 0 in a free slot.
  RowNumber row = 0;
};

/// Open addressing in a table that grows with the distinct hashes, not with the rows.
class FirstRows {
 public:
  void clear() {
    std::ranges::fill(slots_, HashedRow{});
    used_ = 0;
  }

  RowNumber first_like(HashedRow entry) {
    HashedRow& slot = find(entry.hash);
    if (slot.hash != 0) return slot.row;
    slot = entry;
    if (++used_ * 4 > slots_.size()) grow();
    return entry.row;
  }

 private:
  HashedRow& find(uint32_t hash) {
    for (size_t index = hash >> 1;; ++index) {
      HashedRow& slot = slots_[index & (slots_.size() - 1)];
      if (slot.hash == 0 || slot.hash == hash) return slot;
    }
  }

  void grow() {
    for (const HashedRow entry : std::exchange(slots_, std::vector<HashedRow>(slots_.size() * 2))) {
      if (entry.hash != 0) find(entry.hash) = entry;
    }
  }

  std::vector<HashedRow> slots_ = std::vector<HashedRow>(16);
  size_t used_ = 0;
};

/// Tells whether two rows are alike.
class RowComparer {
 public:
  RowComparer(const table::Reader& reader, const Rows& rows, const Comparison& comparison)
      : rows_(rows),
        cursor_(reader.cursor()),
        left_(comparison, reader),
        right_(comparison, reader) {}

  bool alike(RowNumber left, RowNumber right) {
    return rows_.text(left) == rows_.text(right) ||
           signature(left) == right_.sign(read_row(*cursor_, rows_, right));
  }
  std::string_view signature(RowNumber row) { return left_.sign(read_row(*cursor_, rows_, row)); }

 private:
  const Rows& rows_;
  std::unique_ptr<table::Cursor> cursor_;
  Signer left_;
  Signer right_;
};

/// The rows that differ from the first of their group, for each comparison.
using Strays = std::vector<std::vector<RowNumber>>;

/// A row that has the hash of an earlier one, in one of the comparisons.
struct Suspect {
  RowNumber row;
  RowNumber original;
  size_t comparison;
};

// Inlined, or the compiler drops the call as one without an effect.
[[gnu::always_inline]] inline void prefetch(std::string_view text) {
  constexpr size_t kCacheLine = 64, kMostAhead = 512;
  for (size_t at = 0; at < std::min(text.size(), kMostAhead) + kCacheLine; at += kCacheLine)
    __builtin_prefetch(text.data() + std::min(at, text.size()));
}

/// Leaves those that differ from their originals. They lie far apart, so their fetches overlap.
void drop_alike(const table::Reader& reader, const Rows& rows,
                std::span<const Comparison> comparisons, std::vector<Suspect>& suspects) {
  constexpr size_t kAhead = 6;
  std::vector<RowComparer> comparers;
  comparers.reserve(comparisons.size());
  for (const Comparison& comparison : comparisons) comparers.emplace_back(reader, rows, comparison);
  for (const Suspect& suspect : suspects) __builtin_prefetch(&rows.places[suspect.original]);
  size_t kept = 0;
  for (size_t at = 0; at < suspects.size(); ++at) {
    const Suspect& later = suspects[std::min(at + kAhead, suspects.size() - 1)];
    prefetch(rows.text(later.original));
    prefetch(rows.text(later.row));
    const Suspect suspect = suspects[at];
    if (!comparers[suspect.comparison].alike(suspect.original, suspect.row))
      suspects[kept++] = suspect;
  }
  suspects.resize(kept);
}

// Originals lie anywhere before their duplicates. To keep most of the file out of memory, each
// sweep checks only the rows whose original is in one window of blocks.
Strays find_strays(const table::Reader& reader, const Rows& rows,
                   std::span<const Comparison> comparisons, std::span<const Grouping> groupings) {
  const size_t blocks = reader.block_count();
  const size_t window_bytes = std::max(size_t{32} << 20, rows.size() * 112);
  const size_t window = blocks / (reader.bytes().size() / window_bytes + 1) + 1;
  Strays strays(comparisons.size());
  std::mutex mutex;
  for (size_t first = 0; first < blocks; first += window) {
    const size_t end = std::min(first + window, blocks);
    const RowNumber low = rows.block_starts[first];
    const RowNumber high = rows.block_starts[end];
    parallel_for(blocks - first, [&](size_t offset) {
      const size_t block = first + offset;
      const RowNumber begin = rows.block_starts[block], after = rows.block_starts[block + 1];
      std::vector<Suspect> suspects;
      for (RowNumber row = begin; row < after; ++row) {
        for (size_t i = 0; i < comparisons.size(); ++i) {
          const RowNumber original = groupings[i].originals[row];
          if (original - low < std::min(row, high) - low) suspects.push_back({row, original, i});
        }
      }
      drop_alike(reader, rows, comparisons, suspects);
      if (block >= end) reader.release(reader.block(block));
      const std::lock_guard lock(mutex);
      for (const Suspect& stray : suspects) strays[stray.comparison].push_back(stray.row);
    });
    if (end < blocks) reader.release(reader.bytes());  // The output will read the last again.
  }
  return strays;
}

}  // namespace

// One large hash table would miss the cache for every row, so the rows are first dealt into parts
// whose tables fit in it.
std::vector<RowNumber> group_by_hash(std::span<const uint64_t> hashes) {
  const size_t parts = std::bit_ceil(hashes.size() / 16384 + 1);
  const auto part_of = [=](uint64_t hash) { return (hash >> 32) & (parts - 1); };
  std::vector<size_t> ends(parts);
  for (const uint64_t hash : hashes) ++ends[part_of(hash)];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), size_t{0});
  std::vector<HashedRow> dealt(hashes.size());
  for (RowNumber row = 0; row < hashes.size(); ++row) {
    dealt[ends[part_of(hashes[row])]++] = {static_cast<uint32_t>(hashes[row]), row};
  }

  std::vector<RowNumber> firsts(hashes.size());
  std::iota(firsts.begin(), firsts.end(), 0);
  FirstRows seen;
  size_t index = 0;
  for (const size_t end : ends) {
    for (seen.clear(); index < end; ++index) {
      if (dealt[index].hash == kSkipped) continue;
      const RowNumber first = seen.first_like(dealt[index]);
      if (first != dealt[index].row) firsts[dealt[index].row] = first;
    }
  }
  return firsts;
}

void verify_groups(const table::Reader& reader, const Rows& rows,
                   std::span<const Comparison> comparisons, std::span<Grouping> groupings) {
  Strays strays = find_strays(reader, rows, comparisons, groupings);
  // Rows that are alike share a hash, so a stray can only be like another stray.
  for (size_t i = 0; i < comparisons.size(); ++i) {
    RowComparer comparer(reader, rows, comparisons[i]);
    std::unordered_map<std::string, RowNumber> firsts;
    std::ranges::sort(strays[i]);
    for (const RowNumber row : strays[i]) {
      groupings[i].originals[row] = firsts.emplace(comparer.signature(row), row).first->second;
    }
  }
}

}  // namespace reconciler::dedupe
