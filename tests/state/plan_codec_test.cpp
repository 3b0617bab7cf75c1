#include "reconciler/state/plan_codec.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "support/scratch.hpp"

namespace reconciler::state {
namespace {

using rdf::Term;

/// Few enough that a plan repeats some, and with any bytes, since a store may hold those.
rdf::Terms some_terms() {
  rdf::Terms terms = {Term(), Term::literal("")};
  for (const std::string& text :
       *rc::gen::resize(8, rc::gen::arbitrary<std::vector<std::string>>())) {
    terms.insert(terms.end(), {Term::iri(text), Term::blank(text), Term::literal(text + '\0'),
                               Term::make(Term::Kind::Tagged, text, "nl"),
                               Term::make(Term::Kind::Typed, text, "urn:type")});
  }
  return terms;
}

merge::Plan some_plan() {
  const rdf::Terms terms = some_terms();
  const auto term = [&] { return terms[*rc::gen::inRange<size_t>(0, terms.size())]; };
  const auto quad = [&] { return rdf::Quad{term(), term(), term(), term()}; };
  const auto fill = [](auto& list, const auto& make) {
    std::generate_n(std::back_inserter(list), *rc::gen::inRange(0, 5), make);
  };
  merge::Plan plan{*rc::gen::arbitrary<std::string>()};
  fill(plan.members, term);
  fill(plan.left_out, term);
  fill(plan.gathered, quad);
  fill(plan.retired, [&] { return merge::Retirement{term(), term()}; });
  fill(plan.change.moves, [&] { return rdf::Move{quad(), quad()}; });
  for (rdf::Quads* quads : {&plan.records, &plan.chosen, &plan.beaten, &plan.earlier_links,
                            &plan.change.add, &plan.change.remove, &plan.change.remove_last}) {
    fill(*quads, quad);
  }
  return plan;
}

RC_GTEST_PROP(PlanCodec, GivesBackThePlan, ()) {
  const merge::Plan plan = some_plan();
  RC_ASSERT(decode_plan(encode(plan)) == plan);
}

TEST(PlanCodec, RefusesAPlanThatIsCutShort) {
  const std::string bytes = encode({"key", {Term::iri("urn:a"), Term::iri("urn:b")}});
  for (size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THAT([&] { decode_plan(bytes.substr(0, size)); }, test::FailsWith("damaged"));
  }
}

}  // namespace
}  // namespace reconciler::state
