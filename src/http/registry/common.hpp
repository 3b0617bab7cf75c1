#pragma once

#include <nlohmann/json.hpp>

#include "reconciler/base/error.hpp"
#include "reconciler/http/registry_routes.hpp"
#include "reconciler/service/registry/describe.hpp"

namespace reconciler::http {

using OrderedJson = nlohmann::ordered_json;

/// The path's `{id}`. Throws `NotFound` if it is no number.
int64_t id_in(const Request& request);

/// While it lives, what this thread does is recorded with the caller's note.
class Noted {
 public:
  /// From a body that is empty or a JSON object.
  explicit Noted(const Request& request);
  explicit Noted(const std::optional<std::string>& note) { take(note.value_or("")); }

  nlohmann::json body = nlohmann::json::object();  ///< Without the note.

 private:
  void take(const std::string& note);

  std::optional<telemetry::CallScope> scope_;
};

/// For a route whose body has at most a note.
Handler with_note(Handler handler);

/// `?dry-run`, on a route whose body has at most a note. Any other is refused, or else
/// `curl -d dry-run=true` would run for real.
bool is_dry_run(const Request& request);

/// The one that `?profile` names, or else the default one.
inline const merge::Profile& profile_in(const service::Registry& registry, const Request& request) {
  return registry.options.profiles.named(request.text("profile").value_or(""));
}

/// `?limit`, from 1 to 1000.
int64_t page_size(const Request& request);

/// An ISO 8601 date, or date and time; UTC unless it names a zone.
std::optional<state::Time> time_in(const Request& request, const std::string& name);

/// 202, with the job and its place.
Response job_accepted(service::Jobs& jobs, int64_t job);

/// The link to the next page: this request with `cursor` set to `last_id`.
std::string next_page(std::string_view path, const Request& request, const std::string& cursor,
                      int64_t last_id);

/// `{name: [...], "next": link}` from up to one item more than the page holds.
template <class Item>
OrderedJson page_of(std::string_view path, const std::string& name, std::vector<Item> items,
                    const Request& request, const std::string& cursor, const auto& describe) {
  OrderedJson page = {{name, OrderedJson::array()}, {"next", nullptr}};
  if (std::ssize(items) > page_size(request)) {
    items.pop_back();
    page["next"] = next_page(path, request, cursor, items.back().id);
  }
  for (const Item& item : items) page[name].push_back(describe(item));
  return page;
}

}  // namespace reconciler::http
