#pragma once

#include <atomic>
#include <chrono>
#include <string>

#include "reconciler/http/router.hpp"

namespace reconciler::http {

/// A link that signs the operator in to the page. It holds a code that works once and not for
/// long, in place of the token: terminals are recorded, and browsers keep a history.
class SignInLink {
 public:
  static constexpr std::chrono::minutes kLifetime{15};

  /// Adds POST /sign-in, which trades the code for `token`. It must outlive the server.
  SignInLink(Router& router, std::string token, std::chrono::seconds lifetime = kLifetime);

  /// The code is in the fragment, which browsers send to no server and no proxy.
  std::string url(const std::string& base_url) const { return base_url + "/#/sign-in/" + code_; }

 private:
  Response redeem(const Request& request);

  std::string token_;
  std::string code_;
  std::chrono::system_clock::time_point expiry_;
  std::atomic<bool> used_ = false;
};

}  // namespace reconciler::http
