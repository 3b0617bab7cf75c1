#include "../../src/http/core/gate.hpp"

#include "support/scratch.hpp"

namespace reconciler::http {
namespace {

class Admission : public testing::Test {
 protected:
  using Headers = std::map<std::string, std::string>;

  Admission() {
    options_.data = scratch_.path();
    options_.trust_local = true;
  }

  /// "NAME as ROLE", "anonymous" or the status of the refusal.
  std::string outcome(Access access, Headers headers = {}, const std::string& peer = "127.0.0.1") {
    headers.emplace("host", "localhost:8080");
    Request request{.headers = headers};
    try {
      Gate(options_).admit(request, peer, {.method = "GET", .access = access});
    } catch (const Refusal& refusal) {
      return std::to_string(refusal.status());
    }
    const auto& [name, role] = request.caller;
    return request.authorised ? fmt::format("{} as {}", name, kRoles(role)) : "anonymous" + name;
  }
  void configure(const std::string& settings) {
    options_.sign_on =
        ServerOptions::read(config::Section::parse("[server]\n" + settings).section("server"))
            .sign_on;
  }

  test::Scratch scratch_;
  ServerOptions options_;
  const std::string elsewhere_ = "192.0.2.7";
};

TEST_F(Admission, ByDefaultLocalCallersNeedATokenToo) {
  options_.trust_local = ServerOptions().trust_local;
  EXPECT_EQ(outcome(Access::Token), "401");
  EXPECT_EQ(outcome(Access::Open), "anonymous");
}

TEST_F(Admission, ARemovedTokenIsRefusedAlsoFromALocalCaller) {
  Tokens tokens(scratch_.path());
  const Headers headers = {{"authorization", "Bearer " + tokens.add({"Zoë", Role::Clerk})}};
  EXPECT_EQ(outcome(Access::Clerk, headers), "Zoë as clerk");
  EXPECT_EQ(outcome(Access::Admin, headers), "403");
  tokens.remove("Zoë");
  EXPECT_EQ(outcome(Access::Viewer, headers), "401");
}

TEST_F(Admission, OnlyATrustedProxyNamesUsers) {
  configure("trusted_proxies = ['192.0.2.0/29', '::1']\nuser_header = 'X-User'\nadmins = ['Ada']");
  for (const char* proxy : {"192.0.2.7", "::ffff:192.0.2.1", "::1"}) {
    EXPECT_EQ(outcome(Access::Token, {{"x-user", "tom"}}, proxy), "tom as viewer") << proxy;
    EXPECT_EQ(outcome(Access::Token, {}, proxy), "401") << proxy;
  }
  for (const char* other : {"192.0.2.8", "193.0.2.7", "::c000:207", ""}) {
    EXPECT_EQ(outcome(Access::Token, {{"x-user", "tom"}}, other), "401") << other;
  }
  EXPECT_EQ(outcome(Access::Admin, {{"x-user", "ADA"}, {"authorization", "Bearer its"}}, "::1"),
            "ADA as admin");
  for (const char* unfit : {"ada, tom", "(operator)", "\xff"}) {
    EXPECT_EQ(outcome(Access::Token, {{"x-user", unfit}}, "::1"), "403") << unfit;
  }
}

TEST_F(Admission, UsersWhoAreNotListedCanBeKeptOut) {
  configure("trusted_proxies = ['::1']\nuser_header = 'U'\nuser_role = 'none'\nviewers = ['ada']");
  EXPECT_EQ(outcome(Access::Token, {{"u", "ada"}}, "::1"), "ada as viewer");
  EXPECT_EQ(outcome(Access::Open, {{"u", "tom"}}, "::1"), "403");
}

TEST_F(Admission, HalfASignOnOrABadRangeIsRefused) {
  EXPECT_THAT([&] { configure("user_header = 'U'"); }, test::FailsWith("needs server.trusted"));
  EXPECT_THAT([&] { configure("trusted_proxies = ['::1']"); },
              test::FailsWith("needs server.user"));
  for (const char* wrong : {"nginx", "10.0.0.0/33", "10.0.0.0/", "10.0.0/8", "::/129", "::/-1"}) {
    EXPECT_FALSE(Network::parse(wrong)) << wrong;
  }
}

TEST_F(Admission, TrustedLocalCallersNeedNoToken) {
  for (const char* host : {"localhost", "LOCALHOST:1", "127.0.0.1:8080", "127.1.2.3", "[::1]:80"}) {
    for (const char* peer : {"127.0.0.1", "::1", "::ffff:127.0.0.1"}) {
      EXPECT_EQ(outcome(Access::Token, {{"host", host}}, peer), "(local) as admin") << host << peer;
    }
  }
}

TEST_F(Admission, OnlyADirectCallByALoopbackNameIsLocal) {
  EXPECT_EQ(outcome(Access::Token, {{"remote_addr", "127.0.0.1"}}, elsewhere_), "401");
  for (const char* host : {"", "a.example", "127.0.0.1.a.example", "localhost.a.example",
                           "localhost:1, a.example:2"}) {
    EXPECT_EQ(outcome(Access::Token, {{"host", host}}), "401") << host;
  }
  for (const char* name :
       {"forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip"}) {
    EXPECT_EQ(outcome(Access::Token, {{name, "127.0.0.1"}}), "401") << name;
  }
}

TEST_F(Admission, TheGeneratedTokenWorksFromAnywhere) {
  const Headers headers = {{"authorization", "Bearer " + access_token(options_)}};
  EXPECT_EQ(outcome(Access::Token, headers, elsewhere_), "(operator) as admin");
}

TEST_F(Admission, ADamagedTokenFileOpensNothing) {
  scratch_.write("token", "\n");
  EXPECT_THAT([&] { outcome(Access::Token); }, test::FailsWith("holds no token"));
}

TEST_F(Admission, ASetTokenIsNeededByEveryoneAndMustBeExact) {
  options_.token = "secret";
  EXPECT_EQ(outcome(Access::Token, {{"authorization", "bearer secret"}}), "(operator) as admin");
  for (const char* wrong : {"", "Bearer ", "Bearer secre", "Bearer secretsecret", "Bearer Secret",
                            "Basic secret", "secret"}) {
    EXPECT_EQ(outcome(Access::Token, {{"authorization", wrong}}), "401") << wrong;
  }
}

TEST_F(Admission, ClosingTheOpenRoutesLeavesHealthThePageAndLinks) {
  EXPECT_EQ(outcome(Access::Open, {{"host", "reconciler"}}, elsewhere_), "anonymous");
  options_.open_routes = false;
  EXPECT_EQ(outcome(Access::Open, {}, elsewhere_), "401");
  EXPECT_EQ(outcome(Access::Always, {}, elsewhere_), "anonymous");
  EXPECT_EQ(outcome(Access::Link, {}, elsewhere_), "anonymous");
}

TEST_F(Admission, APageOnAnotherSiteIsRefusedEverywhere) {
  for (const auto access : {Access::Token, Access::Open, Access::Link, Access::Always}) {
    for (const char* origin : {"https://a.example", "null", "http://localhost:3000"}) {
      EXPECT_EQ(outcome(access, {{"origin", origin}}), "403") << origin;
    }
    EXPECT_EQ(outcome(access, {{"sec-fetch-site", "cross-site"}}), "403");
    EXPECT_EQ(outcome(access, {{"sec-fetch-site", "cross-site"}, {"sec-fetch-mode", "navigate"}}),
              outcome(access));
    EXPECT_EQ(outcome(access, {{"origin", "http://localhost:8080"}}), outcome(access));
  }
}

TEST_F(Admission, ASiteThatPointsItsNameAtUsCannotUseTheOpenRoutes) {
  const Headers headers = {{"host", "a.example"}, {"origin", "http://a.example"}};
  EXPECT_EQ(outcome(Access::Open, headers), "401");
  EXPECT_EQ(outcome(Access::Always, headers), "anonymous");
}

TEST_F(Admission, ThePublicUrlIsOurOwnOrigin) {
  options_.public_url = "https://Registry.example/reconciler";
  EXPECT_EQ(outcome(Access::Open, {{"host", "inner"}, {"origin", "https://registry.example"}}),
            "anonymous");
}

}  // namespace
}  // namespace reconciler::http
