#include "reconciler/state/state.hpp"

#include "support/scratch.hpp"

namespace reconciler::state {
namespace {

TEST(State, RefusesANewerFormat) {
  const test::Scratch folder;
  State(folder.path() / "state.db").database.execute("PRAGMA user_version = 99");
  EXPECT_THAT([&] { const State state(folder.path() / "state.db"); },
              test::FailsWith("format version 99"));
}

TEST(State, RefusesAnotherProgramsFileAndLeavesItAlone) {
  const test::Scratch folder;
  sqlite::Database(folder.path() / "other.db", {1, {"CREATE TABLE theirs (x)"}}).purge();
  folder.write("text.db", std::string(200, 'x'));
  for (const char* name : {"other.db", "text.db"}) {
    const std::string before = folder.read(name);
    EXPECT_THAT([&] { const State state(folder.path() / name); }, test::FailsWith(name));
    EXPECT_EQ(folder.read(name), before);
  }
}

TEST(Queue, KeepsADeltaThatArrivesWhileItsResourceIsWorkedOn) {
  const test::Scratch folder;
  State state(folder.path() / "state.db");
  const rdf::Terms resources = {rdf::Term::iri("urn:a")};
  state.queue.add(resources, {"first"});
  const QueueItem taken = state.queue.due(1).at(0);
  state.queue.add(resources, {"second"});
  state.queue.finish(taken);
  EXPECT_EQ(state.queue.due(1).at(0).call.id, "second");
}

}  // namespace
}  // namespace reconciler::state
