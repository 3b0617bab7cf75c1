#pragma once

#include <nlohmann/json_fwd.hpp>

#include "reconciler/state/state.hpp"

/// What the API and the command line show. Ids are strings.
namespace reconciler::service {

enum class Detail { Summary, Whole };

/// A summary leaves out the records, links and quads.
nlohmann::ordered_json describe(const state::Entry& entry, Detail detail = Detail::Whole);
nlohmann::ordered_json describe(const state::Review& review);
/// A summary, which anyone may see, leaves out the graphs.
nlohmann::ordered_json describe(const state::Job& job, Detail detail = Detail::Summary);
nlohmann::ordered_json describe(const state::QueueItem& item);

/// One line of JSON, in which bytes that are not UTF-8 become U+FFFD.
std::string json_line(const nlohmann::ordered_json& value);

/// The entry in a few lines for a person to read, with control characters escaped.
std::string summarise(const state::Entry& entry);

}  // namespace reconciler::service
