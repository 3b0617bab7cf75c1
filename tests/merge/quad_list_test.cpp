#include "reconciler/merge/quad_list.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace reconciler::merge {
namespace {

TEST(QuadList, AgreesWithASetWhileItGrowsAndShrinks) {
  std::mt19937 random(7);
  QuadList list;
  std::set<rdf::Quad> twin;
  for (const unsigned share_added : {90, 0, 50, 90}) {
    for (int step = 0; step < 2000; ++step) {
      const rdf::Quad quad{rdf::Term::iri(std::to_string(random() % 150))};
      ASSERT_EQ(list.contains(quad), twin.contains(quad));
      if (random() % 100 >= share_added) {
        list.erase(quad);
        twin.erase(quad);
      } else if (twin.insert(quad).second) {
        list.add(quad);
      }
      ASSERT_EQ(list.quads().size(), twin.size());
    }
    EXPECT_EQ(std::set(list.quads().begin(), list.quads().end()), twin);
  }
}

}  // namespace
}  // namespace reconciler::merge
