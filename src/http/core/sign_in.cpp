#include "reconciler/http/sign_in.hpp"

#include <nlohmann/json.hpp>

#include "reconciler/base/error.hpp"
#include "reconciler/base/random.hpp"
#include "secret.hpp"

namespace reconciler::http {

SignInLink::SignInLink(Router& router, std::string token, std::chrono::seconds lifetime)
    : token_(std::move(token)),
      code_(random_hex(16)),
      expiry_(std::chrono::system_clock::now() + lifetime) {
  router.add({.method = "POST", .path = "/sign-in", .access = Access::Link, .body = {1024}},
             [this](const Request& request) { return redeem(request); });
}

Response SignInLink::redeem(const Request& request) {
  const nlohmann::json body = request.json();
  if (!body.contains("code") || !body["code"].is_string()) {
    throw Error(Fault::BadInput, R"(The body must be {{"code": CODE}})");
  }
  if (digest_of(body["code"].get<std::string>()) != digest_of(code_) ||
      std::chrono::system_clock::now() >= expiry_ || used_.exchange(true)) {
    throw Error(Fault::NotFound, "This link has been used, or has expired");
  }
  return Response::json(nlohmann::json{{"token", token_}});
}

}  // namespace reconciler::http
