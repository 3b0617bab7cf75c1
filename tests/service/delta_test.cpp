#include "reconciler/service/registry/delta.hpp"

#include <spdlog/spdlog.h>

#include <random>

#include "reconciler/store/embedded_store.hpp"
#include "support/scratch.hpp"

namespace reconciler::service {
namespace {

class Delta : public testing::Test {
 protected:
  static std::string with_object(std::string_view object) {
    return fmt::format(
        R"([{{"deletes": [], "inserts": [
          {{"subject": {{"value": "urn:x"}}, "predicate": {{"value": "urn:p"}}, "object": {}}},
          {{"object": {{"value": "urn:id"}}, "subject": {{"type": "uri", "value": "urn:a"}},
            "predicate": {{"value": "http://www.w3.org/ns/adms#identifier"}}}}]}}])",
        object);
  }

  test::Scratch folder_;
  store::EmbeddedStore store_{folder_.path() / "store.db"};
  Workspace work_{folder_.path()};
  Registry registry_{work_, store_, {}};
};

TEST_F(Delta, IsNotLostToAnOddValueElsewhere) {
  for (const std::string& object :
       {std::string(R"({"value": "\ud83d"})"), std::string(R"({"value": 123456789012345678901})"),
        std::string(R"({"value": "\\\udc00\ud83d\ude00\ud83d"})"), std::string("null"),
        std::string("{}"), R"({"value": )" + std::string(500, '[') + std::string(500, ']') + "}"}) {
    EXPECT_THAT(triggered_by_delta(with_object(object), registry_),
                testing::ElementsAre(rdf::Term::iri("urn:a")))
        << object;
  }
}

TEST_F(Delta, ThatIsDamagedIsReadOrRefusedAsBadInput) {
  std::mt19937 random(1);
  spdlog::set_level(spdlog::level::err);
  int refused = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string body = with_object(R"({"value": "x"})");
    for (unsigned edits = random() % 3 + 1; edits > 0; --edits)
      body.replace(random() % body.size(), random() % 30, 1, "[]{},:\"\\0"[random() % 9]);
    try {
      EXPECT_LE(triggered_by_delta(body, registry_).size(), 2);
    } catch (const Error& error) {
      EXPECT_EQ(error.fault(), Fault::BadInput);
      ++refused;
    }
  }
  EXPECT_GT(refused, 2500);
}

}  // namespace
}  // namespace reconciler::service
