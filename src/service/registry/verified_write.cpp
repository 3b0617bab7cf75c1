#include "verified_write.hpp"

#include <mutex>

#include "isolate.hpp"
#include "reconciler/base/parallel.hpp"
#include "reconciler/telemetry/call.hpp"

namespace reconciler::service {
namespace {

constexpr int kWriteAttempts = 4;
constexpr size_t kAdditionsPerPortion = 2000;

/// What is still to be written of one entry: additions, or else removals.
struct Outstanding {
  size_t entry;
  rdf::Change change;
};

template <class Items>
void append_all(Items& to, const Items& from) {
  to.insert(to.end(), from.begin(), from.end());
}

void write_and_narrow(store::QuadStore& store, std::span<Outstanding> parts, bool is_repeat) {
  rdf::Change all;
  for (const Outstanding& part : parts) {
    append_all(all.add, part.change.add);
    append_all(all.moves, part.change.moves);
    append_all(all.remove, part.change.remove);
    append_all(all.remove_last, part.change.remove_last);
  }
  is_repeat ? store.repeat(all) : store.apply(all);
  const rdf::QuadSet present = store.present(all.add.empty() ? all.removals() : all.add);
  const auto is_present = [&](const rdf::Quad& quad) { return present.contains(quad); };
  for (Outstanding& part : parts) {
    std::erase_if(part.change.add, is_present);
    std::erase_if(part.change.moves, [&](const rdf::Move& move) { return is_present(move.to); });
    std::erase_if(part.change.remove, std::not_fn(is_present));
    std::erase_if(part.change.remove_last, std::not_fn(is_present));
  }
}

/// Splits additions into portions, so that one can be read back while the next is written.
std::vector<std::span<Outstanding>> portions_of(std::span<Outstanding> parts) {
  std::vector<std::span<Outstanding>> portions;
  while (!parts.empty()) {
    size_t size = 0;
    for (size_t quads = 0; size < parts.size() && quads < kAdditionsPerPortion; ++size) {
      quads += parts[size].change.add.size();
    }
    portions.push_back(parts.first(size));
    parts = parts.subspan(size);
  }
  return portions;
}

WriteFailures write_until_verified(store::QuadStore& store, std::vector<Outstanding> parts) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): a scope replaces the original.
  const telemetry::Call call = telemetry::current_call();
  WriteFailures failures;
  std::mutex failures_mutex;
  const auto refused = [&](Outstanding& part, const char* message) {
    const std::lock_guard lock(failures_mutex);
    failures[part.entry] = message;
    part.change = {};
  };
  for (int attempt = 0;; ++attempt) {
    std::erase_if(parts, [](const Outstanding& part) { return part.change.empty(); });
    if (parts.empty() || attempt == kWriteAttempts) break;
    const auto portions = portions_of(parts);
    const auto write_portion = [&](size_t index) {
      const telemetry::CallScope scope(call);
      isolating_refusals(
          portions[index],
          [&](std::span<Outstanding> some) { write_and_narrow(store, some, attempt > 0); },
          refused);
    };
    // A repeat goes in order, since a move may need what an earlier portion adds.
    parallel_for(portions.size(), write_portion, attempt == 0 ? 2 : 1);
  }
  for (const auto& [entry, change] : parts) {
    failures[entry] =
        change.add.empty()
            ? fmt::format("The store keeps {} quads that it was told to delete",
                          change.removals().size())
            : fmt::format("The store lacks {} quads that it was told to insert", change.add.size());
  }
  return failures;
}

}  // namespace

WriteFailures write_additions(store::QuadStore& store, const state::Entries& entries) {
  std::vector<Outstanding> parts;
  for (const state::Entry& entry : entries) {
    parts.push_back({parts.size(), {entry.plan.change.add, entry.plan.change.moves}});
  }
  return write_until_verified(store, std::move(parts));
}

WriteFailures write_removals(store::QuadStore& store, const state::Entries& entries) {
  std::vector<Outstanding> parts(entries.size());
  // All additions are written first, so a quad that a later entry adds again must not be removed.
  rdf::QuadSet added_later;
  const auto comes_back = [&](const rdf::Quad& quad) { return added_later.contains(quad); };
  for (size_t index = entries.size(); index-- > 0;) {
    const rdf::Change& change = entries[index].plan.change;
    Outstanding& part =
        parts[index] = {index, {.remove = change.remove, .remove_last = change.remove_last}};
    std::erase_if(part.change.remove, comes_back);
    std::erase_if(part.change.remove_last, comes_back);
    added_later.insert(change.add.begin(), change.add.end());
  }
  return write_until_verified(store, std::move(parts));
}

void withdraw(store::QuadStore& store, state::Entries entries) {
  std::erase_if(entries, [](const state::Entry& entry) { return entry.plan.change.empty(); });
  const auto keep_present = [&](std::span<state::Entry> some) {
    rdf::Quads all;
    for (const state::Entry& entry : some) append_all(all, entry.plan.change.remove);
    const rdf::QuadSet present = store.present(all);
    for (state::Entry& entry : some) {
      std::erase_if(entry.plan.change.remove,
                    [&](const rdf::Quad& quad) { return !present.contains(quad); });
    }
  };
  isolating_refusals(std::span(entries), keep_present, [](const state::Entry&, const char*) {});
  write_removals(store, entries);
}

}  // namespace reconciler::service
