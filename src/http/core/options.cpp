#include "reconciler/http/options.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "ascii.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/base/input_file.hpp"
#include "reconciler/base/output_file.hpp"
#include "reconciler/base/random.hpp"
#include "reconciler/http/router.hpp"

namespace reconciler::http {
namespace {

bool is_printable_word(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c > ' ' && c <= '~'; });
}

std::string read_token_setting(const config::Section& server) {
  const config::Key key("token", "RECONCILER_TOKEN");
  const auto token = server.text(key);
  if (token && !is_printable_word(*token)) {
    server.fail(key, "must be printable ASCII, without spaces");
  }
  return token.value_or("");
}

std::string path_of_url(const std::string& url) {
  return url.substr(std::min(url.find('/', std::string_view("https://").size()), url.size()));
}

std::string read_public_url(const config::Section& server) {
  auto url = server.text("public_url").value_or("");
  if (url.empty()) return url;
  while (url.ends_with('/')) url.pop_back();
  if (!is_printable_word(url) || !(url.starts_with("http://") || url.starts_with("https://")) ||
      url.find_first_of("?#\\") != std::string::npos || path_of_url(url).starts_with("//")) {
    server.fail("public_url", "must be a URL, as in https://reconciler.example.org");
  }
  return url;
}

SingleSignOn read_sign_on(const config::Section& server) {
  using Texts = std::vector<std::string>;
  SingleSignOn sign_on;
  for (const auto& text : server.texts("trusted_proxies").value_or(Texts{})) {
    const auto network = Network::parse(text);
    if (!network) {
      server.fail("trusted_proxies", "must be IP addresses, or ranges such as 10.0.0.0/24");
    }
    sign_on.proxies.push_back(*network);
  }
  sign_on.header = ascii_lower(server.text("user_header").value_or(""));
  if (sign_on.header.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") !=
      std::string::npos) {
    server.fail("user_header", "must be a header's name, such as X-Forwarded-User");
  }
  if (sign_on.proxies.empty() && !sign_on.header.empty()) {
    server.fail("user_header", "needs server.trusted_proxies, or anyone could send it");
  }
  if (!sign_on.proxies.empty() && sign_on.header.empty()) {
    server.fail("trusted_proxies", "needs server.user_header");
  }
  sign_on.role = kRoles.find(
      server.choice("user_role", {"none", "viewer", "clerk", "admin"}).value_or("viewer"));
  for (const auto& [key, role] :
       {std::pair{"viewers", Role::Viewer}, {"clerks", Role::Clerk}, {"admins", Role::Admin}}) {
    for (const auto& name : server.texts(key).value_or(Texts{})) {
      sign_on.roles[ascii_lower(name)] = role;
    }
  }
  return sign_on;
}

/// Of two processes that do this at once, one wins and both use its token.
void create_token_file(const std::filesystem::path& path) {
  const auto draft = path.string() + "." + random_hex(4);
  OutputFile file(draft);
  file.write(random_hex(32) + "\n");
  file.commit();
  const bool exists = ::link(draft.c_str(), path.c_str()) == 0 || errno == EEXIST;
  // Some mounted file systems have no hard links.
  if (!exists && std::rename(draft.c_str(), path.c_str()) != 0) {
    throw_system_error("write", path.string());
  }
  ::unlink(draft.c_str());
}

}  // namespace

ServerOptions ServerOptions::read(const config::Section& server) {
  ServerOptions options;
  options.host = server.text({"host", "HOST"}).value_or(options.host);
  if (options.host.empty()) server.fail("host", "must be a name or an address");
  options.port =
      static_cast<int>(server.integer({"port", "PORT"}, 0, 65535).value_or(options.port));
  options.data = server.text({"data", "RECONCILER_DATA"}).value_or(options.data);
  options.token = read_token_setting(server);
  options.open_routes = server.flag("open_routes").value_or(options.open_routes);
  options.public_url = read_public_url(server);
  options.sign_on = read_sign_on(server);
  // A process may usually have 1,024 descriptors.
  options.max_connections =
      server.integer("max_connections", 1, 512).value_or(options.max_connections);
  if (const auto mib = server.integer("body_memory_mb", 1, 65536))
    options.body_memory = *mib * kMiB;
  if (const auto mib = server.integer("import_memory_mb", 1, 1 << 24))
    options.import_memory = *mib * kMiB;
  if (const auto seconds = server.number("client_timeout", 0.1, 3600)) {
    options.client_timeout = std::chrono::milliseconds(static_cast<int64_t>(*seconds * 1000));
  }
  server.reject_unread();
  return options;
}

std::string ServerOptions::path_prefix() const { return path_of_url(public_url); }

std::string access_token(const ServerOptions& options) {
  if (!options.token.empty()) return options.token;
  const auto path = options.data / "token";
  if (::access(path.c_str(), F_OK) != 0) create_token_file(path);
  std::string token(InputFile(path).bytes());
  token.erase(token.find_last_not_of("\r\n") + 1);
  if (!is_printable_word(token)) {
    throw Error(Fault::BadInput, "{} holds no token; remove it to get a new one", path.string());
  }
  return token;
}

}  // namespace reconciler::http
