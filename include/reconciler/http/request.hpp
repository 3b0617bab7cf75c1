#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "reconciler/http/caller.hpp"

namespace reconciler::http {

/// A request that has passed its route's rules. It lasts until the answer has been sent.
/// The getters throw an `Error` that becomes a 400 and names the parameter.
struct Request {
  std::string method;
  std::map<std::string, std::string> path;     ///< The pattern's `{names}`, decoded.
  std::map<std::string, std::string> query;    ///< Decoded; a bare `?name` has an empty value.
  std::map<std::string, std::string> headers;  ///< By lower-case name; repeats joined by ", ".
  bool authorised = false;                     ///< Whether the caller may see personal data.
  Caller caller;                               ///< Only of a request that is authorised.
  std::string base_url;                        ///< What to put before a path to make a whole URL.
  std::string path_prefix;                     ///< That of `server.public_url`.
  std::string_view body;                       ///< Inflated. For a body on disk, mapped from there.
  std::filesystem::path body_file;             ///< Only for a body on disk. It may be moved away.
  /// Sets this much memory aside in all, until the answer is sent. Throws if there is no room.
  std::function<void(size_t)> set_aside;

  /// Throws a 401 or 403 `Refusal`, which says that `what` needs that role, unless the caller has
  /// it.
  void require(Role role, std::string_view what) const;
  /// A route's path, such as "/jobs/1", as a link in an answer's body. The server does this itself
  /// for a `Location`.
  std::string link(std::string_view route_path) const;

  /// Empty when absent. `name` is in lower case.
  std::string header(const std::string& name) const;
  /// The Content-Type in lower case, without its parameters.
  std::string media_type() const;

  std::optional<std::string> text(const std::string& name) const;
  /// `?name`, `=true` and `=1` are true; absence, `=false` and `=0` are false.
  bool flag(const std::string& name) const;
  std::optional<int64_t> integer(const std::string& name, int64_t least, int64_t most) const;

  /// The body as JSON, at most 64 levels deep. The tree takes ten times the body's size or more.
  nlohmann::json json() const;
};

}  // namespace reconciler::http
