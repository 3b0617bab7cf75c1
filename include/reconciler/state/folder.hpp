#pragma once

#include <filesystem>
#include <set>

#include "reconciler/sqlite/files.hpp"

namespace reconciler::state {

/// What a data folder knows of itself, in `folder.json`: its databases and its store.
///
/// Each database is stamped whenever the folder is opened or closed. So one that has been emptied,
/// or put back from a copy on its own, no longer fits the others.
class Folder {
 public:
  explicit Folder(std::filesystem::path path);

  /// Why the files do not belong together, or nothing if they do.
  std::optional<std::string> misfit() const;
  /// Marks its files as newer than any copy made so far. Nobody else may be writing them.
  void stamp();
  /// Counts files that have been made since as its own.
  void stamp_new_files();
  /// Makes the files that are there belong together, whatever they are.
  void adopt();
  /// Copies it while it is in use. The copy is a folder of its own, whose files fit no other.
  void copy_to(const std::filesystem::path& target) const;

  /// The addresses of its store; the embedded one has an empty address.
  const std::set<std::string>& stores() const { return stores_; }
  void set_stores(std::set<std::string> stores);

 private:
  std::set<std::string> databases_present() const;
  void save() const;

  std::filesystem::path path_;
  sqlite::Stamp stamp_;
  std::set<std::string> databases_;
  std::set<std::string> stores_;
};

}  // namespace reconciler::state
