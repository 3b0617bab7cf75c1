#include "common.hpp"

#include <cctype>
#include <charconv>

namespace reconciler::http {
namespace {

std::string as_query_value(std::string_view text) {
  std::string encoded;
  for (const unsigned char byte : text) {
    encoded += std::isalnum(byte) != 0 ? std::string(1, byte) : fmt::format("%{:02X}", byte);
  }
  return encoded;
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

bool is_dry_run(const Request& request) {
  if (request.body.find_first_not_of("{} \t\r\n") != std::string_view::npos) {
    throw Error(Fault::WrongCall,
                "This route takes no body; put options in the query, as in ?dry-run");
  }
  return request.flag("dry-run");
}

int64_t page_size(const Request& request) {
  return request.integer("limit", 1, 1000).value_or(100);
}

Response job_accepted(service::Registry& registry, int64_t job) {
  return Response::json(service::describe(registry.jobs.find(job)), 202)
      .with_header("Location", fmt::format("/jobs/{}", job));
}

std::string next_page(std::string_view path, const Request& request, const std::string& cursor,
                      int64_t last_id) {
  std::string link = fmt::format("{}?{}={}", request.link(path), cursor, last_id);
  for (const auto& [name, value] : request.query) {
    if (name != cursor) link += fmt::format("&{}={}", name, as_query_value(value));
  }
  return link;
}

}  // namespace reconciler::http
