#include "gate.hpp"

#include <algorithm>

#include "ascii.hpp"
#include "secret.hpp"

namespace reconciler::http {
namespace {

bool is_loopback_address(const std::string& address) {
  static const Network kLoopback = *Network::parse("127.0.0.0/8");
  return address == "::1" || kLoopback.contains(address);
}

bool names_loopback_host(const Request& request) {
  auto host = ascii_lower(request.header("host"));
  const size_t colon = host.find_last_not_of("0123456789");
  if (colon != std::string::npos && host[colon] == ':') host.erase(colon);
  return host == "localhost" || host == "[::1]" || is_loopback_address(host);
}

/// A proxy on this machine makes every caller look local.
bool was_forwarded(const Request& request) {
  return std::ranges::any_of(request.headers, [](const auto& header) {
    const auto& name = header.first;
    return name == "forwarded" || name == "via" || name == "x-real-ip" ||
           name.starts_with("x-forwarded-");
  });
}

std::optional<std::string> bearer_token(const Request& request) {
  constexpr std::string_view kScheme = "bearer ";
  const auto header = request.header("authorization");
  if (ascii_lower(header.substr(0, kScheme.size())) != kScheme) return std::nullopt;
  return header.substr(std::min(header.find_first_not_of(' ', kScheme.size()), header.size()));
}

}  // namespace

Gate::Gate(const ServerOptions& options)
    : operator_digest_(digest_of(access_token(options))),
      tokens_(options.data),
      sign_on_(options.sign_on),
      trust_local_callers_(options.trust_local && options.token.empty()),
      open_routes_(options.open_routes),
      public_origin_(ascii_lower(options.public_url.substr(
          0, options.public_url.size() - options.path_prefix().size()))) {}

void Gate::admit(Request& request, const std::string& peer, const Route& route) {
  const bool is_foreign = is_from_another_site(request);
  if (is_foreign && !route.for_any_origin) {
    throw Refusal(403,
                  "A page on another site may not call this service. Behind a proxy, set "
                  "server.public_url.");
  }
  auto role = least_role(route);
  if (!role) return;
  auto token = bearer_token(request);
  if (route.for_any_origin && request.text("token")) token = request.text("token");
  // Any site that a user visits could make use of their address, or of their session at a proxy.
  const auto caller = is_foreign ? holder_of(token.value_or("")) : identify(request, peer, token);
  if (!caller && route.for_any_origin) {
    throw Refusal(401, "This needs a token, such as 'reconciler token' prints, as ?token=TOKEN.");
  }
  request.authorised = caller.has_value();
  request.caller = caller.value_or(Caller{});
  if (route.access == Access::Open) {
    if (!caller && is_open_to(request)) return;
    // A role still binds here, since those who sign in at a proxy may have no other way to us.
    if (!route.any_parameters && request.flag("dry-run")) role = Role::Viewer;
  }
  request.require(*role, "This");
}

std::optional<Caller> Gate::identify(const Request& request, const std::string& peer,
                                     const std::optional<std::string>& token) {
  if (auto holder = token ? holder_of(*token) : std::nullopt) return holder;
  // Such a proxy may pass on a token of its own.
  if (std::ranges::any_of(sign_on_.proxies, [&](auto& proxy) { return proxy.contains(peer); })) {
    return user_of_proxy(request);
  }
  // A viewer whose token is removed must not become an admin by that.
  if (!token && trust_local_callers_ && is_loopback_address(peer) && names_loopback_host(request) &&
      !was_forwarded(request)) {
    return Caller{kLocalName, Role::Admin};
  }
  return std::nullopt;
}

std::optional<Caller> Gate::holder_of(std::string_view token) {
  if (digest_of(token) == operator_digest_) return Caller{kOperatorName, Role::Admin};
  return tokens_.find(token);
}

std::optional<Caller> Gate::user_of_proxy(const Request& request) const {
  const auto name = request.header(sign_on_.header);
  if (name.empty()) return std::nullopt;
  // A repeat means that the proxy has let the client's own header through.
  if (name.find(", ") != std::string::npos || !is_caller_name(name)) {
    throw Refusal(403, "The proxy must send the header of server.user_header once, with one name.");
  }
  const auto listed = sign_on_.roles.find(ascii_lower(name));
  const auto role = listed == sign_on_.roles.end() ? sign_on_.role : listed->second;
  if (!role) throw Refusal(403, "You are signed in, but have no role in this service.");
  return Caller{name, *role};
}

bool Gate::is_from_another_site(const Request& request) const {
  const auto origin = ascii_lower(request.header("origin"));
  if (origin.empty()) {
    // Images and scripts are fetched without an Origin. Following a link is fine.
    const auto site = request.header("sec-fetch-site");
    return (site == "cross-site" || site == "same-site") &&
           request.header("sec-fetch-mode") != "navigate";
  }
  const auto host = ascii_lower(request.header("host"));
  return origin != "http://" + host && origin != "https://" + host && origin != public_origin_;
}

bool Gate::is_open_to(const Request& request) const {
  // A site can point its own name at this service, and then its Origin agrees with the Host.
  const auto origin = ascii_lower(request.header("origin"));
  return open_routes_ &&
         (origin.empty() || origin == public_origin_ || names_loopback_host(request));
}

}  // namespace reconciler::http
