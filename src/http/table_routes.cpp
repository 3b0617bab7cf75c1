#include "reconciler/http/table_routes.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "core/ascii.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/base/percent.hpp"
#include "reconciler/service/tables/table_columns.hpp"
#include "table_files.hpp"

namespace reconciler::http {
namespace {

constexpr const char* kDownloadsPath = "/api/v0/downloads/";
constexpr std::string_view kTsvType = "text/tab-separated-values";

std::string table_type(const std::string& extension) {
  if (extension == "xlsx") return kWorkbookType;
  if (extension == "json") return "application/json";
  if (extension == "jsonl") return "application/x-ndjson";
  return std::string(extension == "tsv" ? kTsvType : "text/csv");
}

// Besides the formats' own types: what curl sends unless told, and what Windows calls a CSV file.
void check_table_type(const std::string& type) {
  constexpr auto kTaken = std::to_array<std::string_view>(
      {"", "text/csv", kTsvType, "text/plain", "application/json", "application/x-ndjson",
       "application/jsonl", "application/octet-stream", "application/x-www-form-urlencoded",
       "application/vnd.ms-excel", kWorkbookType, "application/gzip", "application/x-gzip",
       "application/zip", "application/x-zip-compressed"});
  if (std::ranges::find(kTaken, type) != kTaken.end()) return;
  throw Refusal(415,
                "Send the table itself as the body, as text/csv, application/json or "
                "application/octet-stream; a form cannot be read");
}

/// Whether the Accept header names a table's type before JSON's.
bool accepts_table(const Request& request) {
  const std::string accept = ascii_lower(request.header("accept"));
  return std::min({accept.find("text/csv"), accept.find(kTsvType), accept.find(kWorkbookType),
                   accept.find("application/x-ndjson")}) < accept.find("application/json");
}

service::TableRequest table_request_of(const Request& request) {
  check_table_type(request.media_type());
  auto given = request.query;
  for (const char* name : {"email", "preview", "preview-after", "pairs"}) given.erase(name);
  if (request.media_type() == kTsvType) given.emplace("delimiter", "tab");
  service::TableRequest result{.upload = request.body_file,
                               .options = dedupe::parse_options(given),
                               .link_prefix = request.base_url + kDownloadsPath,
                               .set_aside = request.set_aside};
  result.wants_link = result.options.action == dedupe::Action::Report || !accepts_table(request);
  if (const auto email = request.text("email")) {
    result.email = mail::Address::parse(*email);
    if (!result.email) {
      throw Error(Fault::WrongCall,
                  "email must be one plain address, as name@example.org; write + as %2B");
    }
  }
  result.options.needs_ids =
      result.wants_link || result.email || result.options.action != dedupe::Action::Remove;
  return result;
}

Response as_table_download(Response response, const std::string& extension,
                           std::string_view stem = {}) {
  constexpr size_t kLongestStem = 200;
  std::string& disposition = response.headers["Content-Disposition"];
  disposition = fmt::format(R"(attachment; filename="table.{}")", extension);
  if (!stem.empty() && stem.size() <= kLongestStem)
    disposition += fmt::format("; filename*=UTF-8''{}.{}", percent_encode(stem), extension);
  return response;
}

/// Messages quote the file, and a header cannot take much text.
std::string header_text(std::string text) {
  constexpr size_t kLongest = 4000;
  text.resize(std::min(text.size(), kLongest));
  return text;
}

Response table_answer(const std::shared_ptr<service::TableResult>& result, const Request& request) {
  const bool as_workbook =
      ascii_lower(request.header("accept")).find(kWorkbookType) != std::string::npos;
  const table::Form form = as_workbook ? table::Form::Workbook : table::Form::Text;
  const std::string extension = extension_of(result->table.reader(), form);
  const dedupe::Findings& findings = result->table.findings();
  const auto write = [result, form](const Sink& sink) { result->table.write_table(form, sink); };
  Response response =
      as_workbook ? workbook_answer(write) : Response::stream(table_type(extension), write);
  response.headers["Dedupe-Summary"] = dedupe::summary(findings);
  if (const std::string read = result->table.reader().origin().description(); !read.empty()) {
    response.headers["Dedupe-Read"] = header_text(read);
  }
  if (!findings.warnings.empty()) {
    response.headers["Dedupe-Warnings"] =
        header_text(fmt::to_string(fmt::join(findings.warnings, ". ")));
  }
  return as_table_download(std::move(response), extension);
}

Response dedupe_answer(service::TableService& tables, const Request& request) {
  const service::TableRequest asked = table_request_of(request);
  const auto preview = request.integer("preview", 0, 1000);
  const auto after = request.integer("preview-after", 0, INT64_MAX);
  const auto pairs = request.integer("pairs", 0, INT64_MAX);
  const auto result = tables.process(asked);
  if (!asked.wants_link) return table_answer(result, request);
  result->report.preview_groups = preview.value_or(0);
  result->report.preview_after = after.value_or(0);
  result->report.most_pairs = pairs.value_or(INT64_MAX);
  return Response::stream("application/json", [result](const Sink& sink) {
    result->table.write_report(result->report, sink);
  });
}

Response table_columns_answer(const service::TableService& tables, const Request& request) {
  check_table_type(request.media_type());
  const InputFile file(request.body_file);
  const table::Reader reader(file, "The table", table::parse_read_options(request.query));
  auto columns = nlohmann::json::array();
  for (const auto& [name, role, examples] : service::describe_columns(reader, tables.matching())) {
    columns.push_back({{"name", name}, {"role", match::name_of(role)}, {"examples", examples}});
  }
  nlohmann::ordered_json answer{{"columns", columns}};
  describe_reading(reader.origin(), reader.warnings(), answer);
  return Response::json(answer);
}

/// With the members that VertNet's clients look for.
Response dedupe_error(int status, std::string_view detail) {
  nlohmann::json body = error_json(status, detail);
  body["status"] = "error";
  body["error"] = body["errors"][0]["title"];
  body["message"] = detail;
  return Response::json(body, status);
}

}  // namespace

void add_table_routes(Router& router, service::TableService& tables) {
  std::vector<std::string> parameters =
      with_read_options({"email", "preview", "preview-after", "pairs"});
  for (const auto& option : dedupe::option_help()) parameters.emplace_back(option.name);
  router.add({.method = "POST",
              .path = "/api/v0/dedupe",
              .parameters = parameters,
              .body = {.limit = kMaxUpload, .on_disk = true},
              .error = dedupe_error},
             [&tables](const Request& request) { return dedupe_answer(tables, request); });

  router.add({.method = "POST",
              .path = "/api/v0/columns",
              .parameters = with_read_options({}),
              .body = {.limit = kMaxUpload, .on_disk = true}},
             [&tables](const Request& request) { return table_columns_answer(tables, request); });

  // Mail programs add parameters of their own to links.
  router.add({.method = "GET",
              .path = std::string(kDownloadsPath) + "{name}",
              .access = Access::Link,
              .parameters = {"as"},
              .any_parameters = true},
             [&tables](const Request& request) {
               const auto file = tables.downloads().find(request.path.at("name"));
               const std::string extension = file.extension().string().substr(1);
               return as_table_download(Response::file(file, table_type(extension)), extension,
                                        request.text("as").value_or(""));
             });
}

}  // namespace reconciler::http
