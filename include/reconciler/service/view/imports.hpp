#pragma once

#include "reconciler/service/view/single_view.hpp"
#include "reconciler/table/source.hpp"

/// Storing records as a unit that can be previewed, cancelled and taken back. See docs/imports.md.
namespace reconciler::service::view {

inline constexpr size_t kMaxFields = 400;
inline constexpr size_t kMaxIdBytes = 512;
inline constexpr size_t kMaxSourceBytes = size_t{1} << 20;
inline constexpr size_t kMostListed = 1000;

struct Upload {
  std::shared_ptr<const table::Source> source;  ///< A JSON object, or a table in any form.
  std::string id_field;                         ///< If empty, `_id`, `id` or none.
  std::string system;
  std::map<std::string, std::string> mapping;  ///< Fields by column; the rest is inferred.
  bool overwrite = false;                      ///< Also corrections, and different people.
  bool dry_run = false;
  std::string ticket;  ///< Its name among the running imports; if empty, one is made up.
  std::function<void(size_t)> set_aside;  ///< Hears how much memory it takes, and may throw.
};

enum class Change { Added, Replaced, Unchanged, Erased };
inline constexpr Names<Change, 4> kChanges = {{"added", "replaced", "unchanged", "erased"}};

struct Receipt {
  struct Record {
    std::string id;
    Change change;
    int64_t master = 0;  ///< 0 for an erased one, and in a dry run for a master that is to come.
    bool is_doubtful = false;
  };

  int64_t import = 0;  ///< 0 for a dry run.
  std::map<std::string, int64_t> counts;
  std::vector<Record> records;  ///< The first `kMostListed`.
  state::Columns mapping;
  std::vector<std::string> warnings;
};

/// Durable when it returns, and changes nothing if it throws.
Receipt put_sources(SingleView& view, Upload upload);

/// Starts a job that takes an import back. Throws `NotFound`, or `Conflict` if it cannot be.
int64_t submit_undo(SingleView& view, int64_t import);
/// Newest first.
std::vector<state::Import> list_imports(SingleView& view, int64_t before, int64_t limit);
Described describe_import(const state::Import& import);

/// Sends a system's column to another field, in all of its sources, and regroups.
void correct_mapping(SingleView& view, const state::Column& column);
Described describe_mapping(const state::Columns& columns);

}  // namespace reconciler::service::view
