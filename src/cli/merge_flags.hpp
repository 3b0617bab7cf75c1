#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace reconciler::state {
struct Entry;
}

namespace reconciler::cli {

/// The arguments of `merge` and `undo`.
struct MergeFlags {
  std::vector<std::string> files;
  std::string output = "-";
  std::string plan;
  std::string syntax;
  std::string endpoint;
  std::string data;
  std::string config;
  std::string strategy;
  std::string note;
  bool dry_run = false;
  bool json = false;
  bool retake = false;
  int64_t job = 0;
  int64_t merge = 0;
  bool skip_conflicts = false;
  bool force = false;
  int64_t continued = 0;  ///< A job.
};

void merge_files(const MergeFlags& flags);
void merge_store(const MergeFlags& flags);
void undo_in_store(const MergeFlags& flags);

/// An entry as these flags want it shown.
std::string shown(const state::Entry& entry, const MergeFlags& flags);

}  // namespace reconciler::cli
