#include "../../src/service/registry/group_finder.hpp"

#include <thread>

#include "reconciler/base/error.hpp"
#include "reconciler/store/embedded_store.hpp"
#include "support/quads.hpp"
#include "support/scratch.hpp"

namespace reconciler::service {
namespace {

class StoreWithSlowLookups : public store::EmbeddedStore {
 public:
  using EmbeddedStore::EmbeddedStore;

  std::vector<merge::KeyedPerson> find_keys(const merge::Profile& profile,
                                            const rdf::Terms& literals) override {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    return EmbeddedStore::find_keys(profile, literals);
  }
  store::Listing list_keys(const merge::Profile& profile) override {
    ++listings;
    if (refuses_listing) throw Error(Fault::Store, "too many");
    return EmbeddedStore::list_keys(profile);
  }

  int listings = 0;
  bool refuses_listing = false;
};

std::vector<std::string> numbered_keys(int count) {
  std::vector<std::string> keys;
  while (count-- > 0) keys.push_back(fmt::format("k-{}", count));
  return keys;
}

TEST(GroupFinder, ListsForABurstOnceLookupsHaveProvedSlow) {
  const test::Scratch scratch;
  StoreWithSlowLookups store(scratch.path() / "store.db");
  store.apply({test::trig(R"(
    :a a person:Person ; adms:identifier :asked . :b a person:Person ; adms:identifier :asked .
    :c a person:Person ; adms:identifier :other . :d a person:Person ; adms:identifier :other .
    :asked skos:notation "k7" . :other skos:notation "x7" .)")});
  Workspace work(scratch.path());
  const Registry registry(work, store, {});
  GroupFinder finder(registry, registry.options.profiles.standard());
  const auto expect_the_group = [&](int keys, int listings) {
    const auto groups = finder.groups_of(numbered_keys(keys));
    ASSERT_EQ(groups.size(), 1U);
    EXPECT_EQ(groups.front().members, (rdf::Terms{test::ex("a"), test::ex("b")}));
    EXPECT_EQ(store.listings, listings);
  };
  expect_the_group(50, 0);
  expect_the_group(5000, 1);
  expect_the_group(10, 1);

  store.refuses_listing = true;
  EXPECT_THAT([&] { finder.groups_of(numbered_keys(5000)); }, test::FailsWith("too many"));
  expect_the_group(5000, 2);
}

}  // namespace
}  // namespace reconciler::service
