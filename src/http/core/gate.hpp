#pragma once

#include <string>

#include "reconciler/http/options.hpp"
#include "reconciler/http/router.hpp"

namespace reconciler::http {

/// Decides who may call what, as docs/access.md describes.
class Gate {
 public:
  explicit Gate(const ServerOptions& options);

  /// Whether the caller at address `peer` is authorised. Throws a 401 or 403 `Refusal` if it may
  /// not call the route at all.
  bool admit(const Request& request, const std::string& peer, Access access) const;

 private:
  bool has_token(const Request& request) const;
  bool is_from_another_site(const Request& request) const;
  bool is_open_to(const Request& request, Access access) const;

  std::string token_;
  bool trust_local_callers_;
  bool open_routes_;
  std::string public_origin_;
};

}  // namespace reconciler::http
