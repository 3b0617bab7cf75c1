#include "common.hpp"

#include <charconv>
#include <regex>

#include "reconciler/base/percent.hpp"
#include "reconciler/text/date.hpp"

namespace reconciler::http {
namespace {

bool is_blank(std::string_view body) {
  return body.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

void refuse_options_in_body(const Request& request) {
  if (is_blank(request.body)) return;
  const bool is_object = request.body[request.body.find_first_not_of(" \t\r\n")] == '{';
  const nlohmann::json body = is_object ? request.json() : nullptr;
  if (!is_object || body.size() > body.count("note")) {
    throw Error(Fault::WrongCall,
                "This route takes no body but a note; put options in the query, as in ?dry-run");
  }
}

}  // namespace

int64_t id_in(const Request& request) {
  const std::string& text = request.path.at("id");
  int64_t id = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), id);
  if (error != std::errc() || end != text.data() + text.size()) {
    throw Error(Fault::NotFound, "There is nothing with that id; ids are numbers");
  }
  return id;
}

Noted::Noted(const Request& request) {
  if (is_blank(request.body)) return;
  body = request.json();
  if (!body.is_object()) throw Error(Fault::BadInput, "The body must be a JSON object");
  const nlohmann::json note = body.value("note", nlohmann::json());
  body.erase("note");
  if (note.is_null()) return;
  request.require(Role::Clerk, "A note");
  if (!note.is_string()) throw Error(Fault::BadInput, "note must be a text");
  take(note);
}

void Noted::take(const std::string& note) {
  constexpr size_t kMaxNoteBytes = 1000;
  if (note.size() > kMaxNoteBytes) {
    throw Error(Fault::BadInput, "note has {} bytes, and may have {}", note.size(), kMaxNoteBytes);
  }
  telemetry::Call call = telemetry::current_call();
  call.note = nlohmann::json::parse(service::json_line(note));  // As valid UTF-8.
  scope_.emplace(std::move(call));
}

Handler with_note(Handler handler) {
  return [handler = std::move(handler)](const Request& request) {
    refuse_options_in_body(request);
    const Noted noted(request);
    return handler(request);
  };
}

bool is_dry_run(const Request& request) {
  refuse_options_in_body(request);
  return request.flag("dry-run");
}

int64_t page_size(const Request& request) {
  return request.integer("limit", 1, 1000).value_or(100);
}

std::optional<state::Time> time_in(const Request& request, const std::string& name) {
  static const std::regex kIsoTime(
      R"(\d{4}-\d\d-\d\d([T ]([01]\d|2[0-4]):[0-5]\d(:[0-5]\d(\.\d{1,9})?)?(Z|[+-]\d\d:\d\d)?)?)");
  const auto text = request.text(name);
  if (!text) return std::nullopt;
  const auto micros = std::regex_match(*text, kIsoTime) ? text::parse_moment(*text) : std::nullopt;
  if (!micros) {
    throw Error(Fault::WrongCall,
                "{} must be like 2027-01-31 or 2027-01-31T08:30:00Z, with + as %2B", name);
  }
  return *micros / 1000;
}

Response job_accepted(service::Jobs& jobs, int64_t job) {
  return Response::json(service::describe(jobs.find(job)), 202)
      .with_header("Location", fmt::format("/jobs/{}", job));
}

std::string next_page(std::string_view path, const Request& request, const std::string& cursor,
                      int64_t last_id) {
  std::string link = fmt::format("{}?{}={}", request.link(path), cursor, last_id);
  for (const auto& [name, value] : request.query) {
    if (name != cursor) link += fmt::format("&{}={}", percent_encode(name), percent_encode(value));
  }
  return link;
}

}  // namespace reconciler::http
