#include "../../src/http/core/gate.hpp"

#include "support/scratch.hpp"

namespace reconciler::http {
namespace {

class Admission : public testing::Test {
 protected:
  using Headers = std::map<std::string, std::string>;

  Admission() { options_.data = scratch_.path(); }

  /// "authorised", "anonymous" or the status of the refusal.
  std::string outcome(Access access, Headers headers = {}, const std::string& peer = "127.0.0.1") {
    headers.emplace("host", "localhost:8080");
    try {
      return Gate(options_).admit({.headers = headers}, peer, access) ? "authorised" : "anonymous";
    } catch (const Refusal& refusal) {
      return std::to_string(refusal.status());
    }
  }

  test::Scratch scratch_;
  ServerOptions options_;
  const std::string elsewhere_ = "192.0.2.7";
};

TEST_F(Admission, WithoutASetTokenLocalCallersNeedNone) {
  for (const char* host : {"localhost", "LOCALHOST:1", "127.0.0.1:8080", "127.1.2.3", "[::1]:80"}) {
    for (const char* peer : {"127.0.0.1", "::1", "::ffff:127.0.0.1"}) {
      EXPECT_EQ(outcome(Access::Token, {{"host", host}}, peer), "authorised") << host << peer;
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
  EXPECT_EQ(outcome(Access::Token, headers, elsewhere_), "authorised");
}

TEST_F(Admission, ADamagedTokenFileOpensNothing) {
  scratch_.write("token", "\n");
  EXPECT_THAT([&] { outcome(Access::Token); }, test::FailsWith("holds no token"));
}

TEST_F(Admission, ASetTokenIsNeededByEveryoneAndMustBeExact) {
  options_.token = "secret";
  EXPECT_EQ(outcome(Access::Token, {{"authorization", "bearer secret"}}), "authorised");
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
              "authorised");
    EXPECT_EQ(outcome(access, {{"origin", "http://localhost:8080"}}), "authorised");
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
