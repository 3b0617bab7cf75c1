#pragma once

#include "reconciler/service/view/single_view.hpp"
#include "reconciler/table/writing.hpp"

/// Answers that hold sources are JSON text, so that the sources stay as they were written.
namespace reconciler::service::view {

// These throw `NotFound`.
state::Source require_source(state::ViewFile& file, std::string_view id);
/// The id itself, or the survivor for one that was merged away.
int64_t require_master(state::ViewFile& file, int64_t id);

/// The stored spelling of a field's name. Throws `WrongCall`, listing the fields there are.
std::string require_field(state::ViewFile& file, std::string_view name);

std::string describe_source(const state::Source& source);
/// With each value's origin, each source's reason to belong, and the decisions on them.
std::string describe_master(SingleView& view, int64_t id);
nlohmann::ordered_json describe_decision(state::ViewFile& file, const state::Decision& decision);
/// The numbers of sources and masters, the fields and the model.
nlohmann::ordered_json describe_view(SingleView& view);

/// A line of JSON for each master that a dry run would move sources to. Sources are shown as they
/// are now, under the master that they had then.
void write_plan(SingleView& view, int64_t job, const state::Slice& slice, const table::Sink& sink);

struct Search {
  std::map<std::string, std::string> filters;  ///< A master's value, by field.
  std::string text;                            ///< Words, each of which may have a typo.
  int64_t after = 0;
  int64_t limit = 0;
};

struct Found {
  std::vector<std::string> masters;
  std::vector<int64_t> ids;  ///< Of those masters.
  int64_t next = 0;          ///< The `after` of the next page, if there is one.
};

Found find_masters(SingleView& view, const Search& search);

/// The masters that a record may belong to, the likeliest first, each with its evidence.
std::vector<std::string> look_up(SingleView& view, std::string_view bytes, size_t limit);

enum class ExportFormat { JsonLines, Csv };

// Both show the view as it was at one moment.
void export_masters(const SingleView& view, ExportFormat format, const table::Sink& sink);
void export_sources(const SingleView& view, ExportFormat format, const table::Sink& sink);

}  // namespace reconciler::service::view
