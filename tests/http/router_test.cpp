#include "reconciler/http/router.hpp"

#include <rapidcheck.h>

#include <nlohmann/json.hpp>

#include "support/scratch.hpp"

namespace reconciler::http {
namespace {

using test::FailsWith;

Router router_of(std::initializer_list<const char*> paths) {
  Router router;
  for (const char* path : paths) router.add({.method = "GET", .path = path}, {});
  return router;
}

Request with_query(std::string_view query) {
  Request request{.query = parse_query(query)};
  check_parameters(request, {.parameters = {"dry-run", "limit"}});
  return request;
}

TEST(Router, AFixedSegmentBeatsAParameterAndATrailingSlashIsIgnored) {
  const auto router = router_of({"/", "/jobs/{id}", "/jobs/latest", "/jobs"});
  EXPECT_EQ(router.find("GET", "/jobs/latest/").entry->route.path, "/jobs/latest");
  EXPECT_EQ(router.find("GET", "/jobs/").entry->route.path, "/jobs");
  EXPECT_EQ(router.find("GET", "/").entry->route.path, "/");
  EXPECT_EQ(router.find("GET", "/jobs/a+b").path.at("id"), "a+b");
  EXPECT_EQ(router.find("GET", "/jobs//").entry, nullptr);
  EXPECT_EQ(router.find("GET", "/jobs/1/more").entry, nullptr);
  EXPECT_THAT([] { router_of({"/a", "/a"}); }, FailsWith("routed twice"));
}

TEST(Router, AnyBytesSurviveEncodingInAPathOrAQuery) {
  const auto router = router_of({"/sources/{id}"});
  EXPECT_TRUE(rc::check([&] {
    const auto id = "/" + *rc::gen::arbitrary<std::string>();
    std::string encoded;
    for (const unsigned char byte : id) encoded += fmt::format("%{:02x}", byte);
    RC_ASSERT(router.find("GET", "/sources/" + encoded).path.at("id") == id);
    RC_ASSERT(with_query("limit=" + encoded).query.at("limit") == id);
  }));
}

TEST(Query, MistakesAreNamed) {
  EXPECT_THAT([] { with_query("dryrun=true"); }, FailsWith("'dryrun'; this route takes dry-run"));
  EXPECT_THAT([] { with_query("limit=1&limit=1"); }, FailsWith("'limit' is given more than once"));
  for (const char* broken : {"limit=%", "limit=%4", "limit=%zz", "limit=%-1"}) {
    EXPECT_THAT([&] { with_query(broken); }, FailsWith("broken escape")) << broken;
  }
  EXPECT_EQ(parse_query("&a=b+c=d&").at("a"), "b c=d");
}

TEST(Query, AFlagIsNeverGuessed) {
  for (const char* yes : {"dry-run", "dry-run=", "dry-run=true", "dry-run=1"}) {
    EXPECT_TRUE(with_query(yes).flag("dry-run")) << yes;
  }
  for (const char* no : {"", "dry-run=false", "dry-run=0"}) {
    EXPECT_FALSE(with_query(no).flag("dry-run")) << no;
  }
  EXPECT_THAT([] { with_query("dry-run=yes").flag("dry-run"); }, FailsWith("not 'yes'"));
}

TEST(Query, IntegersAreBounded) {
  EXPECT_EQ(with_query("limit=9").integer("limit", 1, 9), 9);
  EXPECT_EQ(with_query("").integer("limit", 1, 9), std::nullopt);
  for (const char* wrong : {"limit", "limit=0", "limit=10", "limit=1x"}) {
    EXPECT_THAT([&] { with_query(wrong).integer("limit", 1, 9); }, FailsWith("from 1 to 9"));
  }
}

TEST(RequestBody, JsonIsBoundedInDepthAndMistakesArePlaced) {
  const auto parse = [](const std::string& body) { return Request{.body = body}.json(); };
  const std::string open(64, '['), close(64, ']');
  EXPECT_TRUE(parse(open + R"("\"[[")" + close).is_array());
  EXPECT_THAT([&] { parse(open + "[]" + close); }, FailsWith("64 deep at byte 65"));
  EXPECT_THAT([&] { parse("{\n\"a\": }"); }, FailsWith("line 2, column 6"));
  EXPECT_THAT([&] { parse(std::string("1\0 2", 4)); }, FailsWith("byte 2 is zero"));
  EXPECT_THAT([&] { parse("1e999"); }, FailsWith("overflow"));
  EXPECT_THAT([&] { parse(""); }, FailsWith("empty"));
}

TEST(RequestBody, TheMediaTypeIgnoresCaseAndParameters) {
  const Request request{.headers = {{"content-type", "Text/CSV; charset=utf-8"}}};
  EXPECT_EQ(request.media_type(), "text/csv");
}

}  // namespace
}  // namespace reconciler::http
