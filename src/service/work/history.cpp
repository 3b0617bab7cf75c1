#include "reconciler/service/work/history.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "reconciler/table/writing.hpp"

namespace reconciler::service {
namespace {

constexpr int64_t kEventsPerStep = 500;
constexpr std::string_view kEventsHeader =
    "\xEF\xBB\xBF"
    "id,time,actor,action,note,key,members,job,merge,review,detail\n";

std::string event_row(const state::Event& event) {
  const auto number = [](int64_t id) { return id == 0 ? "" : std::to_string(id); };
  std::string row;
  for (const std::string& cell :
       {number(event.id), state::iso_text(event.time), event.by.actor, event.action, event.by.note,
        event.key, fmt::to_string(fmt::join(event.members, "; ")), number(event.job),
        number(event.merge), number(event.review), event.detail}) {
    table::append_cell(row, cell);
    row += ',';
  }
  row.back() = '\n';
  return row;
}

}  // namespace

Described describe(const state::Event& event) {
  Described described = {
      {"id", id_or_null(event.id)}, {"time", time_or_null(event.time)}, {"action", event.action}};
  described.update(describe(event.by));
  described.update(Described{
      {"key", event.key},
      {"members", event.members},
      {"job", id_or_null(event.job)},
      {"merge", id_or_null(event.merge)},
      {"review", id_or_null(event.review)},
      {"detail", event.detail.empty() ? Described::object() : Described::parse(event.detail)},
      {"erased", event.erased}});
  return described;
}

void export_events(Workspace& work, state::EventSearch search, bool as_csv,
                   const table::Sink& sink) {
  if (as_csv) sink(kEventsHeader);
  search.limit = kEventsPerStep;
  for (state::Events events; !(events = find_events(work, search)).empty();) {
    std::string lines;
    for (const state::Event& event : events)
      lines += as_csv ? event_row(event) : json_line(describe(event));
    sink(lines);
    search.before = events.back().id;
  }
}

}  // namespace reconciler::service
