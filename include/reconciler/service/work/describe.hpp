#pragma once

#include <nlohmann/json_fwd.hpp>

#include "reconciler/state/history.hpp"
#include "reconciler/state/job_table.hpp"

/// What the API and the command line show. Ids are strings.
namespace reconciler::service {

using Described = nlohmann::ordered_json;
enum class Detail { Summary, Whole };

Described id_or_null(int64_t id);
Described time_or_null(state::Time time);
/// `actor` and `note`, each null if there is none.
Described describe(const state::Author& by);
/// A summary, which anyone may see, leaves out the graphs and who started it.
Described describe(const state::Job& job, Detail detail = Detail::Summary);
/// One line of JSON, in which bytes that are not UTF-8 become U+FFFD.
std::string json_line(const Described& value);

}  // namespace reconciler::service
