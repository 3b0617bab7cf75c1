#pragma once

#include "reconciler/state/doubts.hpp"
#include "reconciler/state/job_table.hpp"
#include "reconciler/state/journal.hpp"
#include "reconciler/state/lists.hpp"
#include "reconciler/state/queue.hpp"
#include "reconciler/state/reviews.hpp"

namespace reconciler::state {

/// What the service remembers, in one SQLite file. Safe to share between threads.
class State {
 public:
  explicit State(const std::filesystem::path& file,
                 sqlite::Opening opening = sqlite::Opening::Lasting);

  /// Throws unless a write reaches the disk.
  void check_writable();
  /// Takes the quads that name one of these out of all plans and reviews, and drops lists that do.
  void erase_links(const rdf::Terms& persons);
  /// Notes the token of an `Outbox`, and returns false if it is the one that was noted last.
  bool is_first_delivery(std::string_view token);

  sqlite::Database database;
  Journal journal{database};
  History history{database};
  Reviews reviews{database, history};
  Queue queue{database};
  Lists lists{database};
  JobTable jobs{database};
  Doubts doubts{database};
};

}  // namespace reconciler::state
