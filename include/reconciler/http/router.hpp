#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "reconciler/http/request.hpp"
#include "reconciler/http/response.hpp"

namespace reconciler::http {

/// Who may call a route. Each route has a row in the table of docs/access.md.
enum class Access {
  Token,   ///< The usual least role: a viewer for GET, and a clerk for other methods.
  Viewer,  ///< These three name the least role.
  Clerk,
  Admin,
  Open,    ///< Anyone, unless the settings close it. Personal data needs `Request::authorised`.
  Link,    ///< Anyone, since the request holds a secret that the handler checks.
  Always,  ///< Anyone, whatever the settings: the health check and the page's files.
};

constexpr size_t kMiB = size_t{1} << 20;
constexpr size_t kMaxUpload = 2048 * kMiB;
constexpr size_t kJsonTreeGrowth = 32;  ///< Of `Request::json`, at its worst.

/// How many bytes a body may have after inflation, and where they are kept.
struct BodyRule {
  size_t limit = kMiB;
  bool on_disk = false;
  /// The memory that the handler takes for each byte, which is set aside as the body arrives.
  size_t growth = 0;
  size_t growth_per_line = 0;  ///< In bytes, beside that.
};

struct Route {
  std::string method;  ///< A GET route answers HEAD too.
  std::string path;    ///< As in OpenAPI: "/jobs/{id}/plan". A fixed segment beats a `{name}`.
  Access access = Access::Token;
  std::vector<std::string> parameters;  ///< Any other query parameter is a 400...
  bool any_parameters = false;          ///< ...unless this is set.
  BodyRule body = {.growth = kJsonTreeGrowth};
  /// Replaces `Response::error` for every failure of this route, access and limits included.
  std::function<Response(int status, std::string_view detail)> error;
  bool in_openapi = true;
  /// Pages of other sites may call it, with a token, which may then be in `?token=`.
  bool for_any_origin = false;
};

/// The role that a caller who has one needs. Nothing if every caller is let in.
std::optional<Role> least_role(const Route& route);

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

/// The decoded parameters of a query string. Throws for one that is repeated.
std::map<std::string, std::string> parse_query(std::string_view query);
/// Throws for a parameter that is not the route's.
void check_parameters(const Request& request, const Route& route);

}  // namespace reconciler::http
