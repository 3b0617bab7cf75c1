#include "reconciler/config/section.hpp"

#include "support/scratch.hpp"

namespace reconciler::config {
namespace {

using test::FailsWith;
using testing::ElementsAre;
using testing::Optional;

class Settings : public testing::Test {
 protected:
  void set(const std::string& name, const std::string& value) {
    setenv(name.c_str(), value.c_str(), 1);
    variables_.push_back(name);
  }
  void TearDown() override {
    for (const auto& name : variables_) unsetenv(name.c_str());
  }
  static Section server(const std::string& lines) {
    return Section::parse("[server]\n" + lines, "a.toml").section("server");
  }

 private:
  std::vector<std::string> variables_;
};

TEST_F(Settings, ReadsEachTypeInTheFilesOrder) {
  const auto section = server("z = 'x'\ny = 3\nx = 2\nw = true\nv = ['a', 'b']\n");
  EXPECT_EQ(section.text("z"), "x");
  EXPECT_EQ(section.integer("y", 0, 3), 3);
  EXPECT_EQ(section.number("x", 0, 3), 2.0);
  EXPECT_EQ(section.flag("w"), true);
  EXPECT_THAT(section.texts("v"), Optional(ElementsAre("a", "b")));
  EXPECT_EQ(section.text("absent"), std::nullopt);
  EXPECT_THAT(section.keys(), ElementsAre("z", "y", "x", "w", "v"));
  section.reject_unread();
}

TEST_F(Settings, AWrongTypeOrRangeNamesItsLine) {
  const auto section = server("a = '80'\nb = 9\nc = nan\nd = ['x', 1]\n");
  EXPECT_THAT([&] { section.integer("a", 0, 99); }, FailsWith("a.toml line 2: server.a must be"));
  EXPECT_THAT([&] { section.integer("b", 0, 8); }, FailsWith("line 3: server.b must be a whole"));
  EXPECT_THAT([&] { section.flag("b"); }, FailsWith("must be true or false"));
  EXPECT_THAT([&] { section.number("c", 0, 1); }, FailsWith("a number from 0 to 1"));
  EXPECT_THAT([&] { section.texts("d"); }, FailsWith("line 5: server.d must be a list"));
  EXPECT_THAT([&] { section.choice("a", {"x", "y"}); }, FailsWith("must be one of: x, y"));
  EXPECT_THAT([&] { section.section("a"); }, FailsWith("as in [server.a]"));
  EXPECT_THAT([&] { section.fail("e", "is missing"); }, FailsWith("line 1: server.e is missing"));
}

TEST_F(Settings, TheEnvironmentOverridesTheFile) {
  const auto section = server("the-port = 1\n");
  const Key key("the-port", "OTHER_PORT");
  set("OTHER_PORT", "");
  EXPECT_EQ(section.integer(key, 0, 9), 1);
  set("OTHER_PORT", "2");
  EXPECT_EQ(section.integer(key, 0, 9), 2);
  set("RECONCILER_SERVER_THE_PORT", "3");
  EXPECT_EQ(section.integer(key, 0, 9), 3);
  set("RECONCILER_SERVER_THE_PORT", "3x");
  EXPECT_THAT([&] { section.integer(key, 0, 9); }, FailsWith("RECONCILER_SERVER_THE_PORT must"));
  EXPECT_THAT([&] { section.fail(key, "is odd"); }, FailsWith("RECONCILER_SERVER_THE_PORT is odd"));
}

TEST_F(Settings, TheEnvironmentNeedsNoFile) {
  set("RECONCILER_MAIL_TO", "a, b c,");
  set("RECONCILER_MAIL_TLS", "False");
  EXPECT_THAT(Section().section("mail").texts("to"), Optional(ElementsAre("a", "b c")));
  EXPECT_EQ(Section().section("mail").flag("tls"), false);
}

TEST_F(Settings, UnknownNamesAreRefusedAtAnyDepth) {
  EXPECT_THAT([] { Section::parse("\n[sever]\n"); }, FailsWith("line 2: sever is an unknown sec"));
  const auto section = server("[server.peer]\nname = 'a'\nnaem = 'b'\n");
  section.section("peer").text("name");
  EXPECT_THAT([&] { section.reject_unread(); },
              FailsWith("line 4: server.peer.naem is an unknown setting; there are: name"));
}

TEST_F(Settings, AMistypedVariableIsRefusedByItsSection) {
  const auto read = [] {
    const auto merge = Section().section("merge");
    merge.flag("hold_all");
    merge.section("inner").text("name");
    merge.reject_unread();
  };
  set("RECONCILER_MERGE_HOLD_ALL", "true");
  set("RECONCILER_MERGE_INNER_NAME", "a");
  set("RECONCILER_MERGER", "no section");
  set("RECONCILER_MERGE_UNSET", "");
  set("RECONCILER_MERGE_SERVICE_HOST", "192.0.2.1");
  set("RECONCILER_MERGE_PORT", "tcp://192.0.2.1:80");
  set("RECONCILER_MERGE_PORT_80_TCP_PORT", "80");
  read();
  set("RECONCILER_MERGE_HOLDALL", "true");
  EXPECT_THAT(read, FailsWith("RECONCILER_MERGE_HOLDALL is an unknown setting; there are: "
                              "RECONCILER_MERGE_HOLD_ALL, RECONCILER_MERGE_INNER_NAME"));
}

TEST_F(Settings, BrokenOrExcessiveFilesAreRefused) {
  EXPECT_THAT([] { server("port = \n"); }, FailsWith("a.toml line 2: "));
  std::string deep;
  for (int i = 0; i < 100'000; ++i) deep += "a.";
  EXPECT_THAT([&] { server(deep + "a = 1"); }, FailsWith("line 2: more than 1000 dots"));
  EXPECT_THAT([] { server(std::string(1 << 20, '#')); }, FailsWith("larger than"));
}

TEST_F(Settings, AFolderNeedNotHoldAFileButANamedFileMustExist) {
  const test::Scratch scratch;
  set("RECONCILER_CONFIG", scratch.path());
  EXPECT_THAT(Section::load().keys(), ElementsAre());
  scratch.write("reconciler.toml", "[log]\n");
  EXPECT_THAT(Section::load().keys(), ElementsAre("log"));
  EXPECT_THAT([&] { Section::load(scratch.path() / "no.toml"); }, FailsWith("no.toml"));
}

}  // namespace
}  // namespace reconciler::config
