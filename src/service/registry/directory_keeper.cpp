#include "directory_keeper.hpp"

#include <spdlog/spdlog.h>

#include "isolate.hpp"
#include "reconciler/rdf/vocabulary.hpp"
#include "reconciler/service/registry/history.hpp"

namespace reconciler::service {
namespace {

using namespace std::chrono_literals;

/// A request waits this long for at most this many changes, so that callers see their own.
constexpr auto kWaitForChanges = 500ms;
constexpr size_t kMostChangesAwaited = 1000;
/// Anyone may send deltas. Past this many resources it is cheaper to read everybody again.
constexpr size_t kMostNoticed = 200'000;
constexpr int64_t kEntriesPerLook = 1000;
constexpr auto kBetweenLooks = 1s;
constexpr auto kAfterFailure = 5s;
/// Beside a job it works only this long after a request, and rests this many times as long.
constexpr auto kAttentionSpan = 10s;
constexpr int kRestBesideJob = 9;
/// A store that takes longer for a person gets as much rest as work.
constexpr auto kSlowPerPerson = 1ms;
/// Not every writer sends deltas, so all are read again, for a hundredth of the time at most.
constexpr int kFreshForEachReading = 100;
constexpr auto kShortestFreshness = 10s;

bool is_job_running(state::State& state) {
  return std::ranges::count(state.jobs.unfinished(), state::JobStatus::Running,
                            &state::Job::status) > 0;
}

/// Leaves out the links to a resource, which may be thousands.
class OwnStatements : public store::QuadSource {
 public:
  explicit OwnStatements(store::QuadStore& store) : store_(store) {}

  rdf::Quads mentioning(const rdf::Terms& resources) override { return store_.about(resources); }
  store::TypedResources typed_among(const rdf::Terms& resources, const rdf::Terms& types) override {
    return store_.typed_among(resources, types);
  }

 private:
  store::QuadStore& store_;
};

}  // namespace

Directory::Listed DirectoryKeeper::Opened::living(const rdf::Term& term) const {
  Directory::Listed person = directory.find(term);
  if (person && (!is_behind || state.journal.perhaps_retired({term}).empty())) return person;
  return directory.find(resolve(state.journal, term).living);
}

DirectoryKeeper::~DirectoryKeeper() {
  stop();
  if (thread_.joinable()) thread_.join();
}

void DirectoryKeeper::stop() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  changed_.notify_all();
}

DirectoryKeeper::Opened DirectoryKeeper::open(std::chrono::milliseconds patience,
                                              const match::Settings* settings) {
  std::unique_lock lock(mutex_);
  if (!running_) {
    running_ = std::make_unique<Running>(profile, state_file_);
    thread_ = std::thread([this] { serve(); });
    is_started_ = true;
    started_ = Clock::now();
  }
  state::State& state = running_->for_requests;
  const auto wake = [&] {
    changed_.notify_all();
    return ++wakings_;
  };
  last_opened_ = Clock::now();
  if (last_opened_ > fresh_until_) {
    fresh_until_ = Clock::time_point::max();
    must_list_ = true;
  }
  if (settings && !settings_) {
    settings_ = *settings;
    wake();
  }
  const auto is_in_vain = [&] { return stopping_ || !progress_.error.empty(); };
  const auto is_ready = [&] { return progress_.is_whole && (!settings || has_learned_); };
  const auto deadline = (settings ? last_opened_ : started_) + patience;
  while (!is_ready() && !is_in_vain() && Clock::now() < deadline) {
    last_opened_ = Clock::now();
    changed_.wait_until(lock, std::min(deadline, last_opened_ + kBetweenLooks));
  }

  const int64_t last_entry = state.journal.last_id();
  const auto changes = [&] {
    return noticed_.size() + backlog_ + std::max<int64_t>(last_entry - in_step_with_, 0);
  };
  if (is_ready() && changes() > 0 && changes() <= kMostChangesAwaited && !is_job_running(state)) {
    const uint64_t waking = wake();
    changed_.wait_for(lock, kWaitForChanges,
                      [&] { return wakings_served_ >= waking || is_in_vain(); });
  }
  Progress progress = progress_;
  progress.is_whole = is_ready();
  return {running_->directory, state, std::move(progress), changes() > 0};
}

void DirectoryKeeper::notice(std::string_view subject, std::string_view predicate,
                             std::string_view object) {
  if (!is_started_) return;
  const auto is_among = [&](const rdf::Terms& predicates) {
    return std::ranges::count(predicates, predicate, &rdf::Term::value) > 0;
  };
  const auto fills = [&](const PersonColumns::Column& it) { return is_among(it.predicates); };
  const bool is_type = predicate == rdf::kType.value() && object == profile.type.value();
  if (is_type || is_among(profile.key_path) || is_among(profile.node_links) ||
      std::ranges::any_of(running_->directory.columns.all(), fills)) {
    note_change(rdf::Term::named(subject), is_type);
  }
}

void DirectoryKeeper::look_again(const rdf::Terms& persons, const std::string& key) {
  if (!is_started_) return;
  for (const rdf::Term& person : persons) note_change(person, /*may_be_new=*/true);
  for (const int64_t number : running_->directory.holders_of(key)) {
    if (const auto holder = running_->directory.at(number))
      note_change(holder->term, /*may_be_new=*/false);
  }
}

void DirectoryKeeper::note_change(rdf::Term resource, bool may_be_new) {
  const std::lock_guard lock(mutex_);
  if (noticed_.size() + backlog_ < kMostNoticed) {
    noticed_[std::move(resource)] |= may_be_new;
  } else {
    must_list_ = true;
  }
}

void DirectoryKeeper::serve() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    const uint64_t waking = wakings_;
    const bool is_wanted = Clock::now() < last_opened_ + kAttentionSpan;
    lock.unlock();
    Clock::duration rest = kBetweenLooks;
    std::string error;
    try {
      const auto start = Clock::now();
      const bool is_beside_job = is_job_running(running_->own);
      if (is_wanted || !is_beside_job) rest = work_a_while();
      if (is_beside_job) rest = std::max(rest, (Clock::now() - start) * kRestBesideJob);
    } catch (const std::exception& failure) {
      error = safe_message(failure);
      rest = kAfterFailure;
    }
    lock.lock();
    if (!error.empty() && progress_.error.empty()) spdlog::warn("The search waits: {}", error);
    progress_.error = std::move(error);
    backlog_ = outdated_.size();
    if (backlog_ == 0) wakings_served_ = waking;
    changed_.notify_all();
    changed_.wait_for(lock, rest, [&] { return stopping_ || wakings_ > waking; });
  }
}

DirectoryKeeper::Clock::duration DirectoryKeeper::work_a_while() {
  const bool is_at_end = follow_journal();
  if (!is_at_end && listed_ == 0) return {};
  take_changes();
  const auto start = Clock::now();
  size_t count = read_portion(outdated_);
  if (count == 0) {
    if (unread_.empty()) list_everybody();
    count = read_portion(unread_);
    cost_of_reading_all_ += Clock::now() - start;
  }
  const auto taken = Clock::now() - start;
  {
    const std::lock_guard lock(mutex_);
    if (unread_.empty() && !must_list_) {
      progress_.is_whole = true;
      if (fresh_until_ == Clock::time_point::max() && !store_.address().empty()) {
        fresh_until_ =
            Clock::now() + kShortestFreshness + cost_of_reading_all_ * kFreshForEachReading;
      }
    }
    progress_.total = listed_;
    progress_.done = listed_ - unread_.size();
  }
  if (!is_at_end || !outdated_.empty() || !unread_.empty())
    return taken > count * kSlowPerPerson ? taken : Clock::duration();
  learn_if_wanted();
  return kBetweenLooks;
}

bool DirectoryKeeper::follow_journal() {
  state::Journal& journal = running_->own.journal;
  const int64_t end = journal.last_id();
  state::Entries entries = journal.written_after(last_followed_, kEntriesPerLook);
  const bool is_at_end = std::ssize(entries) < kEntriesPerLook;
  // What is still being written is followed once it has ended.
  const auto pending = std::ranges::find_if(
      entries, [](const state::Entry& entry) { return count_name(entry) == "pending"; });
  const bool has_pending = pending != entries.end();
  entries.erase(pending, entries.end());
  running_->directory.add_merges(entries);
  if (!entries.empty()) last_followed_ = entries.back().id;
  if (is_at_end && !has_pending) last_followed_ = std::max(last_followed_, end);

  const std::lock_guard lock(mutex_);
  in_step_with_ = last_followed_;
  // The first listing will show what the entries before it did.
  if (must_list_ && listed_ == 0) return is_at_end || has_pending;
  for (const state::Entry& entry : entries) {
    for (const rdf::Term& member : entry.plan.members)
      noticed_[member] |= entry.profile == profile.name;
    for (const auto& [retired, successor] : entry.plan.retired) {
      noticed_.try_emplace(retired);
      noticed_.try_emplace(successor);
    }
  }
  return is_at_end || has_pending;
}

void DirectoryKeeper::take_changes() {
  std::unique_lock lock(mutex_);
  const rdf::TermMap<bool> noticed = std::exchange(noticed_, {});
  backlog_ += noticed.size();
  lock.unlock();
  if (noticed.empty()) return;
  rdf::TermSet persons(outdated_.begin(), outdated_.end());
  for (const auto& [resource, may_be_new] : noticed) {
    if (may_be_new) persons.insert(resource);
    for (rdf::Term& person : running_->directory.concerned_by(resource))
      persons.insert(std::move(person));
  }
  outdated_.assign(persons.begin(), persons.end());
}

void DirectoryKeeper::list_everybody() {
  std::unique_lock lock(mutex_);
  if (!must_list_) return;
  lock.unlock();
  rdf::Terms everybody = store_.list_persons(profile);
  for (size_t number = 0; number < running_->directory.size(); ++number) {
    if (const auto person = running_->directory.at(number)) everybody.push_back(person->term);
  }
  merge::sort_unique(everybody);
  std::ranges::reverse(everybody);
  unread_ = std::move(everybody);
  listed_ = unread_.size();
  cost_of_reading_all_ = {};
  lock.lock();
  must_list_ = false;
}

size_t DirectoryKeeper::read_portion(rdf::Terms& queue) {
  const size_t count = std::min(pace_.batch_size(), queue.size());
  if (count == 0) return 0;
  const auto start = Clock::now();
  rdf::Terms portion(queue.rbegin(), queue.rbegin() + count);
  const auto read = [&](std::span<rdf::Term> persons) {
    const Task task{.group = {.members = {persons.begin(), persons.end()}}};
    merge::Snapshot snapshot(profile);
    OwnStatements source(store_);
    read_for({&task, 1}, source, snapshot);
    running_->directory.update(snapshot, persons);
  };
  isolating_refusals(std::span(portion), read, [](const rdf::Term&, const char* message) {
    spdlog::warn("The search leaves somebody out: {}", message);
  });
  queue.resize(queue.size() - count);
  pace_.note(count, Clock::now() - start);
  return count;
}

void DirectoryKeeper::learn_if_wanted() {
  std::unique_lock lock(mutex_);
  if (!settings_ || !progress_.is_whole) return;
  lock.unlock();
  if (running_->directory.has_outgrown_model()) running_->directory.learn(*settings_);
  lock.lock();
  has_learned_ = true;
}

}  // namespace reconciler::service
