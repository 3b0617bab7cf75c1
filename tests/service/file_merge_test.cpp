#include "reconciler/service/registry/file_merge.hpp"

#include <gtest/gtest.h>

#include <random>

#include "reconciler/merge/worklist.hpp"
#include "reconciler/service/registry/task.hpp"
#include "support/quads.hpp"

namespace reconciler::service {
namespace {

/// Persons whose groups touch: they share births, know each other, and some have two keys.
/// The higher the seed, the more of them have one and the same birth.
rdf::Quads entangled_persons(unsigned seed) {
  constexpr int kPersons = 900;
  std::mt19937 random(seed);
  std::string text;
  for (int person = 0; person < kPersons; ++person) {
    const auto graph = random() % 3;
    const auto birth = random() % 4 < seed ? 0 : random() % 400;
    const auto known = random() % kPersons;
    text += fmt::format(
        ":g{0} {{ :p{1} a person:Person ; foaf:knows :p{2} ; persoon:heeftGeboorte :b{3} . "
        ":b{3} persoon:datum '{4}-01-01' . :deed{2} :tells :b0, :b{3} . ",
        graph, person, known, birth, 1600 + birth);
    for (int keys = random() % 20 == 0 ? 2 : 1; keys > 0; --keys) {
      text += fmt::format(":p{0} adms:identifier :i{0}_{1} . :i{0}_{1} skos:notation 'k{2}' . ",
                          person, keys, random() % 400);
    }
    text += "}\n";
  }
  return test::trig(text);
}

/// Only an undo needs the earlier links, and files have none.
merge::Plan for_a_file(merge::Plan plan) {
  plan.earlier_links.clear();
  return plan;
}

std::vector<merge::Plan> merge_one_by_one(store::MemoryStore& store,
                                          const merge::Profile& profile) {
  std::vector<merge::Plan> plans;
  merge::Worklist worklist(merge::find_groups(store.list_keys(profile).keys, *profile.scheme));
  for (Tasks tasks; !(tasks = tasks_for(worklist.next(1), {})).empty();) {
    merge::Snapshot snapshot(profile);
    read_for(tasks, store, snapshot);
    const auto entry = plan_task(snapshot, tasks.front());
    if (!entry || entry->status == state::Status::Held) continue;
    store.apply(entry->plan.change);
    worklist.merged(entry->plan.key, entry->plan.members, entry->plan.master());
    plans.push_back(for_a_file(entry->plan));
  }
  return plans;
}

TEST(FileMerge, PlansAsIfGroupsWereTakenOneByOne) {
  merge::Profile profile = merge::person_profile();
  profile.scheme = &merge::no_scheme();
  for (unsigned seed = 0; seed < 5; ++seed) {
    store::MemoryStore swept;
    store::MemoryStore plain;
    swept.add(entangled_persons(seed));
    plain.add(entangled_persons(seed));
    std::vector<merge::Plan> plans;
    const auto note = [&](const state::Entry& entry) {
      if (entry.status != state::Status::Held) plans.push_back(for_a_file(entry.plan));
    };
    Findings findings(profile);
    sweep_in_memory(swept, profile, findings, note, [](size_t, size_t) {});
    EXPECT_GT(plans.size(), 100U);
    EXPECT_TRUE(plans == merge_one_by_one(plain, profile)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace reconciler::service
