#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "../../src/service/search/hash_index.hpp"
#include "../../src/service/search/text_query.hpp"
#include "../../src/service/view/constraints.hpp"

namespace reconciler::service::view {
namespace {

using search::HashIndex;

TEST(TextQuery, FindsEveryWordThatBeginsSo) {
  EXPECT_TRUE(rc::check([] {
    const auto word =
        rc::gen::map(rc::gen::container<std::string>(rc::gen::element('a', 'b')),
                     [](const std::string& end) { return "aaa" + end.substr(0, 16); });
    const auto cells = *rc::gen::container<std::vector<std::string>>(word);
    search::TextIndex index;
    const size_t appended = cells.size() / 2;
    for (size_t first = 0; first < cells.size(); first += 4) {
      search::Findable portion;
      for (size_t at = first; at < std::min(first + 4, cells.size()); ++at)
        portion.add("", cells[at], at);
      first < appended ? index.append(portion) : index.insert(portion);
      index.sort();
    }
    const std::string start = *word;
    std::set<size_t> found;
    search::TextQuery(index, start, {}, {}).each(-1, [&](uint32_t hit, int64_t /*place*/) {
      return found.insert(hit).second;
    });
    for (size_t at = 0; at < cells.size(); ++at)
      RC_ASSERT(found.contains(at) || !cells[at].starts_with(start));
  }));
}

TEST(HashIndex, FindsWhatAMapWould) {
  EXPECT_TRUE(rc::check([](const std::vector<std::pair<uint8_t, uint8_t>>& appended,
                           const std::vector<std::pair<uint8_t, uint8_t>>& inserted) {
    HashIndex index;
    std::map<uint32_t, std::set<int64_t>> twin;
    const auto entries_of = [&](const auto& pairs) {
      std::vector<HashIndex::Entry> entries;
      for (const auto& [key, serial] : pairs) {
        entries.push_back({uint32_t{key} << 28 | key % 3, serial});  // Few keys, in fewer shards.
        twin[entries.back().key].insert(serial);
      }
      return entries;
    };
    index.append(entries_of(appended));
    index.sort();
    index.insert(entries_of(inserted));
    for (const auto& [key, serials] : twin) {
      Serials found;
      index.find(key, found);
      RC_ASSERT(found == Serials(serials.begin(), serials.end()));
    }
    RC_ASSERT(index.count(7) == 0U);

    std::vector<uint32_t> keys = {7};
    Serials of_each, found;
    for (const auto& [key, serials] : twin) {
      keys.push_back(key);
      of_each.insert(of_each.end(), serials.begin(), serials.end());
    }
    index.find_each(keys, found);
    RC_ASSERT(found == of_each);
  }));
}

TEST(HashIndex, FindsTheLowestRecordsThatHaveAllKeys) {
  HashIndex index;
  std::vector<HashIndex::Entry> entries;
  for (uint32_t record = 1; record < 100; ++record) {
    for (const uint32_t divisor : {2, 3, 5}) {
      if (record % divisor == 0) entries.push_back({divisor, record});
    }
  }
  index.insert(entries);
  const auto common = [&](const std::vector<uint32_t>& keys, size_t most) {
    Serials found;
    index.find_common(keys, found, most);
    return found;
  };
  EXPECT_EQ(common({2, 3, 5}, 9), (Serials{30, 60, 90}));
  EXPECT_EQ(common({5, 2}, 2), (Serials{10, 20}));
  EXPECT_EQ(common({2, 7}, 9), Serials());
}

TEST(Decisions, NeverContradictEachOtherAndTheLastHolds) {
  constexpr uint32_t kSources = 6;
  std::vector<Batch::Member> members;
  for (Serial serial = 0; serial < kSources; ++serial) members.push_back({serial});
  EXPECT_TRUE(rc::check([&](const std::vector<std::tuple<bool, uint8_t, uint8_t>>& verdicts) {
    state::Decisions decisions;
    for (const auto& [same, a, b] : verdicts) {
      if (a % kSources == b % kSources) continue;
      decisions.push_back({.kind = same ? state::DecisionKind::Merge : state::DecisionKind::Apart,
                           .sources = {a % kSources},
                           .others = {b % kSources}});
    }
    RC_PRE(!decisions.empty());
    const match::Run run = run_obeying(decisions, members);
    std::vector<uint32_t> group = {0, 1, 2, 3, 4, 5};
    for (const auto& [a, b] : run.together) {
      std::ranges::replace(group, uint32_t{group[a]}, uint32_t{group[b]});
    }
    for (const auto& [a, b] : run.apart) RC_ASSERT(group[a] != group[b]);
    const state::Decision& last = decisions.back();
    const bool are_together = group[last.sources[0]] == group[last.others[0]];
    RC_ASSERT(are_together == (last.kind == state::DecisionKind::Merge));
  }));
}

}  // namespace
}  // namespace reconciler::service::view
