#include "reconciler/cron/pattern.hpp"

#include <fmt/chrono.h>
#include <rapidcheck.h>

#include <semaphore>
#include <set>

#include "reconciler/cron/schedule.hpp"
#include "support/scratch.hpp"

namespace reconciler::cron {
namespace {

using namespace std::chrono;
using test::FailsWith;
using testing::ElementsAre;

/// In Brussels the clock went from 02:00 to 03:00 on 2024-03-31, and back on 2024-10-27.
class InBrussels : public testing::Test {
 protected:
  InBrussels() {
    setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
    tzset();
  }

  static std::tm local(sys_seconds moment) {
    return fmt::localtime(system_clock::to_time_t(moment));
  }

  static std::vector<std::string> times(std::string_view text, sys_seconds from, int count) {
    const auto pattern = Pattern::parse(text);
    std::vector<std::string> found;
    while (count-- > 0) {
      from = pattern.next_after(from);
      found.push_back(fmt::format("{:%F %T %Z}", local(from)));
    }
    return found;
  }

  const sys_days new_year_ = 2024y / 1 / 1;
  const sys_days spring_ = 2024y / 3 / 31;
  const sys_days autumn_ = 2024y / 10 / 27;
};

TEST_F(InBrussels, FiveFieldsMeanSecondZeroAndMonthsCountFromZero) {
  EXPECT_THAT(times("30 4 29 1 *", new_year_, 2),
              ElementsAre("2024-02-29 04:30:00 CET", "2028-02-29 04:30:00 CET"));
}

TEST_F(InBrussels, AStepRunsFromItsStartToTheEnd) {
  EXPECT_THAT(
      times(" 35/15 0  1 * * * ", new_year_, 3),
      ElementsAre("2024-01-01 01:00:35 CET", "2024-01-01 01:00:50 CET", "2024-01-02 01:00:35 CET"));
}

TEST_F(InBrussels, EitherDayOrWeekdayIsEnoughAndNamesWork) {
  EXPECT_THAT(
      times("0 0 5 Mar fri-SAT", new_year_, 3),
      ElementsAre("2024-03-01 00:00:00 CET", "2024-03-02 00:00:00 CET", "2024-03-05 00:00:00 CET"));
}

TEST_F(InBrussels, ASkippedTimeComesRightAfterTheChange) {
  EXPECT_THAT(times("10,30 2 * * *", spring_, 2),
              ElementsAre("2024-03-31 03:00:00 CEST", "2024-04-01 02:10:00 CEST"));
}

TEST_F(InBrussels, ARepeatedTimeComesOnce) {
  EXPECT_THAT(times("30 2 * * *", autumn_, 2),
              ElementsAre("2024-10-27 02:30:00 CEST", "2024-10-28 02:30:00 CET"));
  EXPECT_THAT(times("30 2 * * *", autumn_ + 70min, 1), ElementsAre("2024-10-28 02:30:00 CET"));
}

TEST_F(InBrussels, AnHourlyPatternFollowsTheClock) {
  EXPECT_THAT(times("30 * * * *", autumn_, 2),
              ElementsAre("2024-10-27 02:30:00 CEST", "2024-10-27 02:30:00 CET"));
  EXPECT_THAT(times("30 * * * *", spring_, 2),
              ElementsAre("2024-03-31 01:30:00 CET", "2024-03-31 03:30:00 CEST"));
}

TEST(Pattern, MistakesAreNamed) {
  const std::map<std::string, std::string> mistakes = {
      {"@daily", "this one has 1"},
      {"", "this one has 0"},
      {"0 0 ? * *", "'?' in the cron pattern's day"},
      {"0 0 * 12 *", "month is not a number from 0 to 11"},
      {"0 0 * * 7", "weekday is not a number from 0 to 6"},
      {"0 5-3 * * *", "hour runs backwards"},
      {"*/0 * * * *", "needs a step"},
      {"1, * * * *", "'' in the cron pattern's minute"},
      {"99999999999 * * * *", "from 0 to 59"},
      {"0 0 30 feb *", "never fires"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { Pattern::parse(mistake.first); }, FailsWith(mistake.second));
  }
}

/// A field's text, beside the values that it stands for.
struct AnyField {
  AnyField(int least, int most) : size(most - least + 1) {
    const int first = *rc::gen::inRange(least, most + 1);
    const int last = *rc::gen::inRange(first, most + 1);
    const int step = *rc::gen::inRange(1, size);
    const auto add = [&](int from, int to, int by) {
      for (int value = from; value <= to; value += by) values.insert(value);
    };
    const int shape = *rc::gen::element(0, 1, 2, 3);
    text = std::vector<std::string>{"*", fmt::format("{},{}", last, first),
                                    fmt::format("{}/{}", first, step),
                                    fmt::format("{}-{}/{}", first, last, step)}[shape];
    if (shape == 0) add(least, most, 1);
    if (shape == 1) values = {first, last};
    if (shape >= 2) add(first, shape == 2 ? most : last, step);
  }
  bool has(int value) const { return values.contains(value); }
  bool is_restricted() const { return std::ssize(values) < size; }

  int size;
  std::string text;
  std::set<int> values;
};

TEST_F(InBrussels, AgreesWithAPlainSearch) {
  EXPECT_TRUE(rc::check([&] {
    // The hour of the clock changes has its own tests.
    const AnyField second(0, 59), minute(0, 59), hour(3, 23), day(1, 31), month(0, 11),
        weekday(0, 6);
    RC_PRE(*day.values.begin() <= 28);  // So that every month has a day.
    const auto pattern = Pattern::parse(fmt::format("{} {} {} {} {} {}", second.text, minute.text,
                                                    hour.text == "*" ? "3-23" : hour.text, day.text,
                                                    month.text, weekday.text));
    const auto start = new_year_ + seconds(*rc::gen::resize(100, rc::gen::inRange(0, 99'000'000)));

    const auto date_fits = [&](const std::tm& t) {
      const bool either = day.is_restricted() && weekday.is_restricted();
      const int fitting = int{day.has(t.tm_mday)} + int{weekday.has(t.tm_wday)};
      return month.has(t.tm_mon) && hour.has(t.tm_hour) && fitting >= (either ? 1 : 2);
    };
    auto twin = start + 1s;
    while (!date_fits(local(twin)) || !minute.has(local(twin).tm_min) ||
           !second.has(local(twin).tm_sec)) {
      twin = date_fits(local(twin)) ? twin + 1s : floor<hours>(twin) + 1h;
    }
    RC_ASSERT((pattern.next_after(start) - twin).count() == 0);
  }));
}

TEST(Schedule, GoesOnAfterAFailure) {
  std::counting_semaphore<> calls(0);
  const Schedule schedule(Pattern::parse("* * * * * *"), [&] {
    calls.release();
    throw Error(Fault::Unavailable, "The store is away");
  });
  EXPECT_TRUE(calls.try_acquire_for(30s) && calls.try_acquire_for(30s));
}

TEST(Schedule, EndsWithoutWaitingForItsTime) {
  bool called = false;
  {
    const Schedule schedule(Pattern::parse("0 0 29 feb *"), [&] { called = true; });
  }
  EXPECT_FALSE(called);
}

}  // namespace
}  // namespace reconciler::cron
