#pragma once

#include <condition_variable>
#include <thread>

#include "directory.hpp"
#include "job_batches.hpp"

namespace reconciler::service {

/// Fills a directory from the store once it is first asked for, and keeps it in step.
///
/// Its thread learns of merges and undos from the journal, over a connection of its own, and then
/// reads those persons again. So no merge waits for it, or knows of it.
class DirectoryKeeper {
 public:
  struct Progress {
    bool is_whole = false;  ///< Whether everybody has been read once.
    size_t done = 0;
    size_t total = 0;
    std::string error;  ///< Why the last read failed, if it did.
  };

  /// The directory for one request.
  struct Opened {
    const Directory& directory;
    state::State& state;  ///< Shows what has been committed, and never waits for a write.
    Progress progress;
    bool is_behind = false;  ///< Whether it may list persons who have been retired.

    /// The person, or the successor of a retired one. Null if there is neither.
    Directory::Listed living(const rdf::Term& term) const;
  };

  DirectoryKeeper(store::QuadStore& store, const merge::Profile& its,
                  std::filesystem::path state_file)
      : profile(its), store_(store), state_file_(std::move(state_file)) {}
  ~DirectoryKeeper();

  /// With `settings` it waits at most that long for everybody and a model; without, until the first
  /// reading has gone on that long. It also waits a moment for a few changes, unless a job runs.
  Opened open(std::chrono::milliseconds patience, const match::Settings* settings = nullptr);

  void notice(std::string_view subject, std::string_view predicate, std::string_view object);
  /// Reads these persons again, and the holders of this key.
  void look_again(const rdf::Terms& persons, const std::string& key);
  void stop();

  const merge::Profile& profile;

 private:
  using Clock = std::chrono::steady_clock;

  /// What the thread works with. A profile that nobody searches has none.
  struct Running {
    Running(const merge::Profile& profile, const std::filesystem::path& state_file)
        : directory(profile), for_requests(state_file), own(state_file) {}

    Directory directory;
    state::State for_requests;
    state::State own;
  };

  void note_change(rdf::Term resource, bool may_be_new);
  void serve();
  /// Returns how long to rest afterwards.
  Clock::duration work_a_while();
  /// Returns whether it has reached the journal's end.
  bool follow_journal();
  void take_changes();
  void list_everybody();
  size_t read_portion(rdf::Terms& queue);
  void learn_if_wanted();

  store::QuadStore& store_;
  const std::filesystem::path state_file_;
  std::unique_ptr<Running> running_;
  std::atomic<bool> is_started_ = false;

  // The thread's own.
  Pace pace_;
  rdf::Terms outdated_;  ///< Read before those that are only `unread_`.
  rdf::Terms unread_;
  size_t listed_ = 0;
  Clock::duration cost_of_reading_all_{};
  int64_t last_followed_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  rdf::TermMap<bool> noticed_;  ///< Each with whether it may be a new person.
  size_t backlog_ = 0;          ///< The changes that the thread has taken and not yet read.
  int64_t in_step_with_ = 0;    ///< An entry of the journal.
  bool must_list_ = true;
  Clock::time_point fresh_until_ = Clock::time_point::max();
  Clock::time_point started_;
  Clock::time_point last_opened_;
  uint64_t wakings_ = 0;
  uint64_t wakings_served_ = 0;
  Progress progress_;
  std::optional<match::Settings> settings_;
  bool has_learned_ = false;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace reconciler::service
