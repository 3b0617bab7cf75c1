#include "reconciler/http/response.hpp"

#include <nlohmann/json.hpp>

#include "reconciler/base/input_file.hpp"

namespace reconciler::http {
namespace {

std::string_view status_title(int status) {
  static const std::map<int, std::string_view> titles = {
      {400, "Bad request"},       {401, "Unauthorised"},       {403, "Forbidden"},
      {404, "Not found"},         {405, "Method not allowed"}, {406, "Not acceptable"},
      {408, "Request timeout"},   {409, "Conflict"},           {410, "Gone"},
      {413, "Too large"},         {414, "URL too long"},       {415, "Unsupported media type"},
      {431, "Headers too large"}, {500, "Internal error"},     {502, "The store failed"},
      {503, "Unavailable"}};
  const auto found = titles.find(status);
  return found == titles.end() ? "Request failed" : found->second;
}

template <class Json>
Response json_answer(const Json& value, int status) {
  return {.status = status,
          .content_type = "application/json",
          .body = value.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"};
}

}  // namespace

Response Response::empty(int status) { return {.status = status}; }

Response Response::json(const nlohmann::json& value, int status) {
  return json_answer(value, status);
}

Response Response::json(const nlohmann::ordered_json& value, int status) {
  return json_answer(value, status);
}

Response Response::text(std::string body, std::string content_type) {
  return {.content_type = std::move(content_type), .body = std::move(body)};
}

Response Response::file(const std::filesystem::path& path, std::string content_type) {
  const auto file = std::make_shared<InputFile>(path);
  auto response = stream(std::move(content_type), [file](const Sink& sink) {
    constexpr size_t kPiece = size_t{1} << 20;
    for (size_t at = 0; at < file->bytes().size(); at += kPiece) {
      const auto piece = file->bytes().substr(at, kPiece);
      sink(piece);
      file->release(piece);
    }
  });
  response.produces = file->bytes().size();
  return response;
}

Response Response::stream(std::string content_type, Producer producer) {
  return {.content_type = std::move(content_type), .producer = std::move(producer)};
}

Response Response::error(int status, std::string_view detail) {
  return json(error_json(status, detail), status);
}

Response Response::with_header(const std::string& name, std::string value) && {
  headers[name] = std::move(value);
  return std::move(*this);
}

nlohmann::json error_json(int status, std::string_view detail) {
  const nlohmann::json error = {{"title", status_title(status)}, {"detail", detail}};
  return {{"errors", nlohmann::json::array({error})}};
}

}  // namespace reconciler::http
