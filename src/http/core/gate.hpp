#pragma once

#include <string>

#include "reconciler/http/options.hpp"
#include "reconciler/http/router.hpp"
#include "reconciler/http/tokens.hpp"

namespace reconciler::http {

/// Decides who is calling and what they may call, as docs/access.md describes.
class Gate {
 public:
  explicit Gate(const ServerOptions& options);

  /// Names the caller at address `peer` in `request`, which has its headers and query. Throws a 401
  /// or 403 `Refusal` if they may not call the route.
  void admit(Request& request, const std::string& peer, const Route& route);

 private:
  std::optional<Caller> identify(const Request& request, const std::string& peer,
                                 const std::optional<std::string>& token);
  std::optional<Caller> holder_of(std::string_view token);
  std::optional<Caller> user_of_proxy(const Request& request) const;
  bool is_from_another_site(const Request& request) const;
  bool is_open_to(const Request& request) const;

  std::string operator_digest_;
  Tokens tokens_;
  SingleSignOn sign_on_;
  bool trust_local_callers_;
  bool open_routes_;
  std::string public_origin_;
};

}  // namespace reconciler::http
