#include <gmock/gmock.h>
#include <spdlog/spdlog.h>

#include <thread>

#include "reconciler/telemetry/call.hpp"
#include "reconciler/telemetry/log.hpp"
#include "reconciler/telemetry/metrics.hpp"

namespace reconciler::telemetry {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

TEST(Call, ScopesNestAndBelongToOneThread) {
  const CallScope outer({"a", "http://mu.semte.ch/sessions/1"});
  {
    const CallScope inner({"b", ""});
    EXPECT_EQ(current_call().id, "b");
    std::jthread([] { EXPECT_EQ(current_call().id, ""); });
  }
  EXPECT_EQ(current_call().id, "a");
  EXPECT_EQ(current_call().session, "http://mu.semte.ch/sessions/1");
}

TEST(Call, TheActorFollowsWorkToAnotherThread) {
  const CallScope scope({.actor = "Zoë Proefmans"});
  const auto work = for_this_call([] { EXPECT_EQ(current_call().actor, "Zoë Proefmans"); });
  std::thread(work).join();
}

TEST(Call, DropsValuesThatAreUnfitForAHeader) {
  for (const std::string& value : {std::string("a\r\nb: c"), std::string("é"),
                                   std::string("undefined"), std::string(257, 'a')}) {
    const CallScope scope({value, value});
    EXPECT_EQ(current_call().id + current_call().session, "");
  }
}

TEST(Log, KeepsToItsLevel) {
  start_logging("warn");
  testing::internal::CaptureStderr();
  spdlog::critical("shown");
  spdlog::info("hidden");
  EXPECT_THAT(testing::internal::GetCapturedStderr(), EndsWith("Z fatal shown\n"));
}

TEST(Log, JsonLinesEscapeTheMessageAndNameTheCall) {
  start_logging("info", true);
  const CallScope scope({"42", "secret"});
  testing::internal::CaptureStderr();
  spdlog::warn("a\"\n\xff");
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              EndsWith(R"(Z","level":"warn","message":"a\"\n�","call_id":"42"})"
                       "\n"));
}

TEST(Metrics, TheSameNameAndLabelsShareASeries) {
  Counter("pears_total", "Pears", {{"kind", "ripe"}}).add(2);
  Counter("pears_total", "Pears", {{"kind", "ripe"}}).add();
  Gauge("depth", "Depth").set(7);
  Gauge("depth", "Depth").add(-2);
  Latency("wait_seconds", "Wait")
      .observe_since(std::chrono::steady_clock::now() - std::chrono::seconds(20));
  const auto text = metrics_text();
  EXPECT_THAT(text, HasSubstr("pears_total{kind=\"ripe\"} 3\n"));
  EXPECT_THAT(text, HasSubstr("depth 5\n"));
  EXPECT_THAT(text, HasSubstr("wait_seconds_bucket{le=\"10\"} 0\n"));
  EXPECT_THAT(text, HasSubstr("wait_seconds_bucket{le=\"60\"} 1\n"));
}

}  // namespace
}  // namespace reconciler::telemetry
