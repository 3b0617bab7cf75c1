#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "reconciler/http/request.hpp"
#include "reconciler/http/response.hpp"

namespace reconciler::http {

enum class Access {
  Token,   ///< Authorised callers only.
  Open,    ///< Anyone, unless the settings close it. Personal data needs `Request::authorised`.
  Link,    ///< Anyone, since the path holds a secret that the handler checks.
  Always,  ///< Anyone, whatever the settings: the health check and the page's files.
};

constexpr size_t kMiB = size_t{1} << 20;
constexpr size_t kMaxUpload = 2048 * kMiB;

/// How many bytes a body may have after inflation, and where they are kept.
struct BodyRule {
  size_t limit = kMiB;
  bool on_disk = false;
};

struct Route {
  std::string method;  ///< A GET route answers HEAD too.
  std::string path;    ///< As in OpenAPI: "/jobs/{id}/plan". A fixed segment beats a `{name}`.
  Access access = Access::Token;
  std::vector<std::string> parameters;  ///< Any other query parameter is a 400...
  bool any_parameters = false;          ///< ...unless this is set.
  BodyRule body;
  /// Replaces `Response::error` for every failure of this route, access and limits included.
  std::function<Response(int status, std::string_view detail)> error;
  bool in_openapi = true;
};

/// Called on many threads at once. A thrown `Error` gets its `Fault`'s status.
using Handler = std::function<Response(const Request&)>;

/// The routes. Add them all before the server starts, and describe each in src/http/openapi.
///
///     router.add({.method = "GET", .path = "/jobs/{id}", .access = Access::Open},
///                [&](const Request& request) { return show(request.path.at("id")); });
class Router {
 public:
  struct Entry {
    Route route;
    Handler handler;
    std::vector<std::string> segments;
  };
  struct Match {
    const Entry* entry = nullptr;
    std::map<std::string, std::string> path;
    std::string allowed;  ///< Without an entry: the methods that the path has, if any.
  };

  void add(Route route, Handler handler);
  /// `path` is still percent-encoded. A trailing slash makes no difference.
  Match find(std::string_view method, std::string_view path) const;
  const std::deque<Entry>& entries() const { return entries_; }

 private:
  std::deque<Entry> entries_;
};

/// The decoded parameters of a query string. Throws for one that is repeated or not the route's.
std::map<std::string, std::string> parse_query(std::string_view query, const Route& route);

}  // namespace reconciler::http
