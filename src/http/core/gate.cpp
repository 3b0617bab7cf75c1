#include "gate.hpp"

#include <arpa/inet.h>

#include <algorithm>

#include "ascii.hpp"

namespace reconciler::http {
namespace {

bool is_loopback_address(std::string address) {
  if (address.starts_with("::ffff:")) address.erase(0, address.rfind(':') + 1);
  in_addr v4{};
  return address == "::1" ||
         (inet_pton(AF_INET, address.c_str(), &v4) == 1 && ntohl(v4.s_addr) >> 24 == 127);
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

/// Takes a time that depends only on the length of `given`.
bool is_same_secret(std::string_view given, std::string_view secret) {
  volatile size_t difference = given.size() ^ secret.size();
  for (size_t i = 0; i < given.size(); ++i) {
    difference = difference | static_cast<unsigned char>(given[i] ^ secret[i % secret.size()]);
  }
  return difference == 0;
}

std::string origin_of_url(const std::string& url) {
  return ascii_lower(url.substr(0, url.find('/', std::string_view("https://").size())));
}

}  // namespace

Gate::Gate(const ServerOptions& options)
    : token_(access_token(options)),
      trust_local_callers_(options.token.empty()),
      open_routes_(options.open_routes),
      public_origin_(origin_of_url(options.public_url)) {}

bool Gate::admit(const Request& request, const std::string& peer, Access access) const {
  if (is_from_another_site(request)) {
    throw Refusal(403,
                  "A page on another site may not call this service. Behind a proxy, set "
                  "server.public_url.");
  }
  const bool local =
      is_loopback_address(peer) && names_loopback_host(request) && !was_forwarded(request);
  if ((trust_local_callers_ && local) || has_token(request)) return true;
  if (is_open_to(request, access)) return false;
  throw Refusal(401,
                "This needs the header 'Authorization: Bearer TOKEN', with the token that "
                "'reconciler token' prints.");
}

bool Gate::has_token(const Request& request) const {
  constexpr std::string_view kScheme = "bearer ";
  const auto header = request.header("authorization");
  return ascii_lower(header.substr(0, kScheme.size())) == kScheme &&
         is_same_secret(std::string_view(header).substr(kScheme.size()), token_);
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

bool Gate::is_open_to(const Request& request, Access access) const {
  if (access != Access::Open) return access != Access::Token;
  // A site can point its own name at this service, and then its Origin agrees with the Host.
  const auto origin = ascii_lower(request.header("origin"));
  return open_routes_ &&
         (origin.empty() || origin == public_origin_ || names_loopback_host(request));
}

}  // namespace reconciler::http
