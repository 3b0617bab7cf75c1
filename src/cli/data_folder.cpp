#include "data_folder.hpp"

#include <spdlog/spdlog.h>

#include "reconciler/base/error.hpp"
#include "reconciler/rdf/vocabulary.hpp"
#include "reconciler/state/state.hpp"
#include "stores.hpp"

namespace reconciler::cli {
namespace {

std::string store_address(const store::SparqlOptions& sparql) {
  return sparql.endpoint.empty() ? "" : store::SparqlStore(sparql).address();
}

std::string store_called(const std::string& address) {
  return address.empty() ? "its embedded store" : "the store at " + address;
}

/// Whether nothing that the folder remembers would be wrong for this store: it has no history yet,
/// or the store shows its latest merges, and so is the same one at another address.
bool suits(const std::filesystem::path& path, const store::SparqlOptions& sparql) {
  if (!std::filesystem::exists(path / "state.db")) return true;
  state::State state(path / "state.db", sqlite::Opening::Trial);
  const state::Entries latest = state.journal.search({});
  if (latest.empty())
    return state.journal.pending().empty() &&
           state.reviews.count(state::ReviewStatus::Rejected) == 0;
  rdf::Quads traces;
  for (const state::Entry& entry : latest) {
    std::ranges::copy_if(entry.plan.change.add, std::back_inserter(traces), [&](const auto& quad) {
      return entry.is_in_effect() && quad.predicate == rdf::kSameAs && !quad.object.is_blank();
    });
  }
  const bool exists =
      !sparql.endpoint.empty() || std::filesystem::exists(embedded_store_file(path));
  return exists && !open_store(sparql, path)->present(traces).empty();
}

}  // namespace

DataFolder::DataFolder(const std::filesystem::path& path, const store::SparqlOptions& sparql,
                       const std::string& equivalent_route)
    : lock_(path, equivalent_route), folder_(path) {
  if (const auto misfit = folder_.misfit()) {
    throw Error(Fault::Conflict,
                "The data folder '{0}' is not whole: {1}. Decisions could be overruled, and the "
                "wrong people merged. Restore all of the folder from one backup, or take it as it "
                "is with `reconciler adopt --data {0}`",
                path.string(), *misfit);
  }
  const std::string address = store_address(sparql);
  const std::set<std::string>& known = folder_.stores();
  if (!known.empty() && !known.contains(address) && !suits(path, sparql)) {
    throw Error(Fault::Conflict,
                "The data folder '{0}' has the history of {1}, not of {2}. Give each store a "
                "folder of its own with --data. If it is the same store, say so with `reconciler "
                "adopt --data {0}{3}`",
                path.string(), store_called(*known.begin()), store_called(address),
                address.empty() ? "" : " --endpoint " + address);
  }
  // Before any other file, since a folder that has those without it has lost it.
  if (!std::filesystem::exists(path / "state.db")) const state::State first(path / "state.db");
  folder_.stamp();
  if (!known.contains(address)) folder_.set_stores({address});
}

DataFolder::~DataFolder() {
  try {
    folder_.stamp();
  } catch (const std::exception& failure) {
    spdlog::warn("The data folder was not stamped: {}", safe_message(failure));
  }
}

int64_t adopt_folder(const std::filesystem::path& path, const store::SparqlOptions& sparql) {
  const DataLock lock(path);
  state::Folder folder(path);
  int64_t dropped = 0;
  if (folder.misfit()) {
    // They may name records that are now somebody else's. Sweeps raise again those that still hold.
    state::State state(path / "state.db");
    for (const state::Review& held : state.reviews.list({.limit = -1})) {
      if (held.note.reason == state::kUndoneReason) continue;  // All that keeps its group apart.
      state.reviews.remove(held.id);
      ++dropped;
    }
  }
  folder.adopt();
  std::set<std::string> stores = folder.stores();
  if (!sparql.endpoint.empty() || std::filesystem::exists(embedded_store_file(path)))
    stores.insert(store_address(sparql));
  folder.set_stores(std::move(stores));
  return dropped;
}

}  // namespace reconciler::cli
