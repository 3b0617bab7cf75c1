#pragma once

#include "data_lock.hpp"
#include "reconciler/state/folder.hpp"
#include "reconciler/store/sparql_store.hpp"

namespace reconciler::cli {

/// A data folder in use: locked, whole, and about the store that is named.
class DataFolder {
 public:
  /// Throws `Conflict` that names the cause and the way on, having changed nothing.
  DataFolder(const std::filesystem::path& path, const store::SparqlOptions& sparql,
             const std::string& equivalent_route = "");
  DataFolder(const DataFolder&) = delete;
  DataFolder& operator=(const DataFolder&) = delete;
  /// Close its databases first.
  ~DataFolder();

  const DataLock& lock() const { return lock_; }
  /// Call it once the databases have been opened, which makes those that are missing.
  void note_new_files() { folder_.stamp_new_files(); }

 private:
  DataLock lock_;
  state::Folder folder_;
};

/// Takes the files as they are, for this store. Returns how many held reviews that drops.
int64_t adopt_folder(const std::filesystem::path& path, const store::SparqlOptions& sparql);

}  // namespace reconciler::cli
