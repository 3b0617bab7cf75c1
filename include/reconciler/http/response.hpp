#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace reconciler::http {

/// Takes the next piece of an answer, however small. It throws once the client has gone.
using Sink = std::function<void(std::string_view)>;
using Producer = std::function<void(const Sink&)>;

struct Response {
  static Response empty(int status = 204);
  /// Bytes that are not UTF-8 become U+FFFD.
  static Response json(const nlohmann::json& value, int status = 200);
  static Response json(const nlohmann::ordered_json& value, int status = 200);
  static Response text(std::string body, std::string content_type = "text/plain; charset=utf-8");
  /// The file is opened at once, so it may be removed as soon as this returns.
  static Response file(const std::filesystem::path& path, std::string content_type);
  /// `producer` runs after the handler has returned and the status has been sent. If it throws,
  /// the client sees a broken transfer, so check what can be checked in the handler.
  static Response stream(std::string content_type, Producer producer);
  /// `error_json` as an answer.
  static Response error(int status, std::string_view detail);

  Response with_header(const std::string& name, std::string value) &&;

  int status = 200;
  std::string content_type;
  std::string body;
  Producer producer;               ///< In place of `body`.
  std::optional<size_t> produces;  ///< The producer's length in bytes, where known.
  std::map<std::string, std::string> headers;
};

/// `{"errors":[{"title":...,"detail":...}]}`, with the status's name as the title.
nlohmann::json error_json(int status, std::string_view detail);

/// Ends a request with a status that no `Fault` stands for, such as 415.
class Refusal : public std::runtime_error {
 public:
  Refusal(int status, const std::string& detail) : std::runtime_error(detail), status_(status) {}
  int status() const { return status_; }

 private:
  int status_;
};

}  // namespace reconciler::http
