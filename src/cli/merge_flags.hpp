#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reconciler/service/registry/named_list.hpp"
#include "reconciler/store/memory_store.hpp"

namespace reconciler::cli {

/// The arguments of `merge`, `undo` and `inspect`.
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
  std::string profile;
  std::vector<std::string> same;
  std::string same_list;
  std::vector<std::string> keep;
  bool confirm = false;
  std::string repairs;  ///< A kind of finding.
  bool dry_run = false;
  bool json = false;
  bool retake = false;
  int64_t job = 0;
  int64_t merge = 0;
  bool skip_conflicts = false;
  bool force = false;
  int64_t continued = 0;  ///< A job.

  bool names_merges() const { return !same.empty() || !same_list.empty(); }
};

void merge_files(const MergeFlags& flags);
void merge_store(const MergeFlags& flags);
void undo_in_store(const MergeFlags& flags);
void inspect(const MergeFlags& flags);

service::NamedMerges named_merges(const MergeFlags& flags);
/// Throws if any named merge needs confirming or mending.
void refuse_unsettled(int64_t held, int64_t failed, std::string_view outcome);
void load_rdf(const MergeFlags& flags, store::MemoryStore& store);

/// What one of so many profiles saw. Among others, the default one says nothing of an absence.
std::string findings_text(const nlohmann::ordered_json& findings, size_t profiles);
/// An entry as these flags want it shown.
std::string shown(const state::Entry& entry, const MergeFlags& flags);

}  // namespace reconciler::cli
