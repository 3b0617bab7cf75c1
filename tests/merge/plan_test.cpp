#include "reconciler/merge/plan.hpp"

#include <gmock/gmock.h>

#include <random>
#include <set>

#include "reconciler/merge/undo.hpp"
#include "reconciler/rdf/vocabulary.hpp"
#include "snapshot_of.hpp"
#include "support/quads.hpp"

namespace reconciler::merge {
namespace {

using rdf::Quad;
using rdf::Term;
using test::ex;
using Store = std::set<Quad>;

const std::string kKey = "71041212366";
constexpr Moment kNow{std::chrono::seconds(1'800'000'000)};

/// A small store in which members and bystanders share nodes and link to each other.
class RandomStore {
 public:
  RandomStore(const Profile& profile, unsigned seed) : profile_(profile), random_(seed) {}

  Store make() && {
    for (const char* name : {"a", "b", "c", "d"}) describe_person(ex(name), identifiers_);
    describe_person(ex("bystander"), {ex("other-id")});
    for (const Term& node : identifiers_) describe_node(node, profile_.key_value(), keys_);
    for (const Term& node : births_) describe_node(node, profile_.node_values[0], dates_);
    maybe(ex("old"), rdf::kSameAs, persons_, pick(graphs_));
    maybe(ex("mandate"), ex("heldBy"), persons_, pick(graphs_));
    return std::move(store_);
  }

 private:
  static rdf::Terms literals(std::initializer_list<std::string_view> texts) {
    rdf::Terms terms;
    for (const std::string_view text : texts) terms.push_back(Term::literal(text));
    return terms;
  }
  const Term& pick(const rdf::Terms& terms) { return terms[random_() % terms.size()]; }
  void maybe(const Term& subject, const Term& predicate, const rdf::Terms& objects,
             const Term& graph) {
    if (random_() % 3 > 0) store_.insert({subject, predicate, pick(objects), graph});
  }
  void describe_person(const Term& person, const rdf::Terms& identifiers) {
    for (int record = 0; record < 2; ++record) {
      const Term& graph = pick(graphs_);
      maybe(person, rdf::kType, {profile_.type}, graph);
      maybe(person, profile_.identity, {Term::literal(person.value())}, graph);
      maybe(person, profile_.key_link(), identifiers, graph);
      maybe(person, profile_.node_links[0], births_, graph);
      for (const int field : {0, 0, 1}) maybe(person, profile_.fields[field], names_, graph);
      maybe(person, ex("knows"), persons_, graph);
    }
  }
  void describe_node(const Term& node, const Term& predicate, const rdf::Terms& values) {
    for (const Term& graph : graphs_) maybe(node, predicate, values, graph);
    maybe(node, profile_.identity, {Term::literal(node.value())}, pick(graphs_));
    if (random_() % 2 == 0) maybe(node, ex("source"), names_, pick(graphs_));
  }

  const Profile& profile_;
  std::mt19937 random_;
  Store store_;
  rdf::Terms graphs_ = {{}, ex("aalst"), ex("gent"), ex("public")};
  rdf::Terms persons_ = {ex("a"), ex("b"), ex("c"), ex("d"), ex("bystander")};
  rdf::Terms identifiers_ = {ex("id1"), ex("id2"), ex("id3")};
  rdf::Terms births_ = {ex("birth1"), ex("birth2"), ex("birth3")};
  rdf::Terms keys_ = literals({kKey, kKey, "71.04.12-123.66", "P-7"});
  rdf::Terms dates_ = literals({"1971-04-12", "1971-12-04", "onbekend"});
  rdf::Terms names_ = literals({"Proefmans", "Proefman", "Voorbeeld", " "});
};

Store applied(Store store, const rdf::Change& change) {
  store.insert(change.add.begin(), change.add.end());
  for (const Quad& quad : change.removals()) store.erase(quad);
  return store;
}

/// One random store and its merge.
struct Merged {
  Profile profile = person_profile();
  Store before;
  Store after;
  Plan plan;

  Snapshot snapshot(const Store& store) const {
    rdf::Terms known = resources_of(plan);
    known.insert(known.end(), candidates.members.begin(), candidates.members.end());
    return snapshot_of(profile, {store.begin(), store.end()}, known);
  }
  Term living(const Term& term) const {
    for (const auto& [iri, successor] : plan.retired) {
      if (iri == term) return successor;
    }
    return term;
  }
  bool is_holder(const Term& graph) const {
    return std::ranges::any_of(before, [&](const Quad& link) {
      return link.graph == graph && link.predicate == profile.key_link() &&
             contains(plan.members, link.subject) &&
             (before.contains({link.object, profile.key_value(), Term::literal(kKey), graph}) ||
              before.contains(
                  {link.object, profile.key_value(), Term::literal("71.04.12-123.66"), graph}));
    });
  }

  Group candidates{kKey, {ex("a"), ex("b"), ex("c"), ex("d")}};
};

class MergeProperty : public testing::Test {
 protected:
  static void for_all(const std::function<void(const Merged&)>& check) {
    static const std::vector<Merged> kMerges = make_merges();
    ASSERT_GT(kMerges.size(), 200);
    for (size_t index = 0; index < kMerges.size() && !HasFailure(); ++index) {
      SCOPED_TRACE(fmt::format("merge {}", index));
      check(kMerges[index]);
    }
  }

 private:
  static std::vector<Merged> make_merges() {
    std::vector<Merged> merges;
    for (unsigned seed = 0; seed < 400; ++seed) {
      Merged merged;
      merged.profile.strategy = strategy_named(strategy_names()[seed % strategy_names().size()]);
      merged.before = RandomStore(merged.profile, seed).make();
      const Snapshot snapshot = merged.snapshot(merged.before);
      const auto group = confirm_group(snapshot, merged.candidates);
      if (!group) continue;
      merged.plan = plan_merge(snapshot, *group, kNow);
      merged.after = applied(merged.before, merged.plan.change);
      merges.push_back(std::move(merged));
    }
    return merges;
  }
};

TEST_F(MergeProperty, OnlyTheDifferenceIsWritten) {
  for_all([](const Merged& it) {
    for (const Quad& quad : it.plan.change.add) EXPECT_FALSE(it.before.contains(quad)) << quad;
    for (const Quad& quad : it.plan.change.removals())
      EXPECT_TRUE(it.before.contains(quad)) << quad;
  });
}

TEST_F(MergeProperty, EveryStatementMovesOrIsBeatenByAnotherInItsGraph) {
  for_all([](const Merged& it) {
    const Snapshot after = it.snapshot(it.after);
    for (const Quad& quad : it.plan.change.removals()) {
      const Quad moved{it.living(quad.subject), quad.predicate, it.living(quad.object), quad.graph};
      if (it.after.contains(moved)) continue;
      const bool of_retired_node = !contains(it.plan.members, moved.subject) &&
                                   quad.predicate != ex("source") && moved.subject != quad.subject;
      if (of_retired_node) continue;
      EXPECT_THAT(it.plan.beaten, testing::Contains(quad));
      EXPECT_TRUE(std::ranges::any_of(after.about(moved.subject), [&](const Quad& winner) {
        return winner.predicate == quad.predicate && winner.graph == quad.graph;
      })) << quad;
    }
  });
}

TEST_F(MergeProperty, ARetiredIriOnlyPointsAtItsLivingSuccessor) {
  for_all([](const Merged& it) {
    const Snapshot after = it.snapshot(it.after);
    for (const auto& [iri, successor] : it.plan.retired) {
      EXPECT_EQ(it.living(successor), successor);
      EXPECT_THAT(after.toward(iri), testing::IsEmpty());
      for (const Quad& quad : after.about(iri)) {
        EXPECT_EQ(quad, (Quad{iri, rdf::kSameAs, successor, quad.graph}));
      }
    }
    for (const Quad& quad : it.after) {
      EXPECT_FALSE(quad.predicate == rdf::kSameAs && quad.subject == quad.object) << quad;
    }
  });
}

TEST_F(MergeProperty, NoValueCrossesIntoAGraphThatIsNoHolder) {
  for_all([](const Merged& it) {
    for (const Quad& added : it.plan.change.add) {
      const bool is_value = added.object.is_literal() && added.predicate != it.profile.identity;
      if (!is_value || it.is_holder(added.graph)) continue;
      EXPECT_TRUE(std::ranges::any_of(it.before, [&](const Quad& had) {
        const bool same_key = had.predicate == it.profile.key_value() &&
                              rrn_scheme().key_of(had.object.value()) == kKey;
        return had.graph == added.graph && had.predicate == added.predicate &&
               (had.object == added.object || same_key);
      })) << added;
    }
  });
}

TEST_F(MergeProperty, BystandersAndTheirNodesLoseNothing) {
  for_all([](const Merged& it) {
    const Snapshot before = it.snapshot(it.before);
    if (!before.knows(ex("bystander"))) return;
    rdf::Terms theirs = before.nodes_of(ex("bystander"));
    theirs.push_back(ex("bystander"));
    for (const Quad& quad : it.plan.change.removals()) {
      EXPECT_TRUE(!contains(theirs, quad.subject) || contains(it.plan.members, quad.object))
          << quad;
    }
    for (const Quad& quad : it.plan.change.add) {
      EXPECT_FALSE(contains(theirs, quad.subject) && quad.predicate == ex("source")) << quad;
    }
  });
}

TEST_F(MergeProperty, NothingIsLeftToMergeAndTheMasterKeepsTheKey) {
  for_all([](const Merged& it) {
    const Snapshot after = it.snapshot(it.after);
    EXPECT_FALSE(confirm_group(after, it.candidates));
    EXPECT_TRUE(after.has_type(it.plan.master()));
    EXPECT_THAT(after.keys_of(it.plan.master()), testing::Contains(kKey));
  });
}

TEST_F(MergeProperty, TheOrderOfQuadsAndMembersDoesNotMatter) {
  for_all([random = std::mt19937(1)](const Merged& it) mutable {
    rdf::Quads quads(it.before.begin(), it.before.end());
    Group group{kKey, it.plan.members};
    std::shuffle(quads.begin(), quads.end(), random);
    std::shuffle(group.members.begin(), group.members.end(), random);
    EXPECT_TRUE(plan_merge(snapshot_of(it.profile, quads), group, kNow) == it.plan);
  });
}

TEST_F(MergeProperty, AnUndoRestoresTheStore) {
  for_all([](const Merged& it) {
    const Snapshot after = it.snapshot(it.after);
    EXPECT_THAT(find_conflicts(after, it.plan), testing::IsEmpty());
    rdf::Quads differences;
    std::ranges::set_symmetric_difference(applied(it.after, plan_undo(after, it.plan).change),
                                          it.before, std::back_inserter(differences));
    EXPECT_THAT(differences, testing::IsEmpty());
  });
}

}  // namespace
}  // namespace reconciler::merge
