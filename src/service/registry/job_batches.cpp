#include "job_batches.hpp"

namespace reconciler::service {

void Pace::note(size_t tasks, std::chrono::duration<double> taken, const state::Entries& entries) {
  constexpr double kAimSeconds = 2;
  constexpr double kMost = 1000;
  if (tasks < kFewest) return;
  const double seconds = std::max(taken.count(), 0.001);
  quickest_ = std::min(quickest_, seconds);
  // Where even a small batch is slow, the time goes to round trips, and only a larger one helps.
  const double aim = std::max(kAimSeconds, 3 * quickest_);
  // One slow batch may be chance, so it only halves the size.
  const double least = std::clamp<double>(size_ / 2.0, kFewest, kMost);
  size_ = std::clamp(tasks * aim / seconds, least, std::clamp(tasks * 16.0, least, kMost));
  // Each batch reads all links to a shared node, so the more it has, the fewer batches there are.
  constexpr size_t kLinksPerTask = 50;
  for (const state::Entry& entry : entries)
    size_ = std::max(size_, entry.links_read / kLinksPerTask);
}

JobBatches::JobBatches(Registry& registry, JobRun& run, merge::Profile profile, Mode mode)
    : registry_(registry),
      run_(run),
      profile_(std::move(profile)),
      mode_(mode),
      overlay_(registry.store) {}

state::Entries JobBatches::run(const Tasks& tasks, const Tasks& upcoming) {
  state::Journal& journal = registry_.state.journal;
  const int64_t last_before = journal.last_id();
  state::Entries entries;
  int attempts = 0;
  run_.patiently([&] {
    ++attempts;
    entries = attempt(tasks, upcoming);
  });
  if (mode_ == Mode::Write) {
    // What an outage cut short was finished outside this batch, and only the journal tells of it.
    return attempts == 1 ? std::move(entries) : journal.of_job(run_.job.id, {last_before});
  }
  registry_.state.database.transaction([&] {
    for (state::Entry& entry : entries) {
      if (mode_ == Mode::DryRun || entry.status == state::Status::Failed) journal.add(entry);
    }
  });
  return entries;
}

state::Entries JobBatches::attempt(const Tasks& tasks, const Tasks& upcoming) {
  Merger& merger = registry_.merger;
  const Merger::Turn turn(merger);
  const auto start = std::chrono::steady_clock::now();
  state::Entries entries = mode_ == Mode::Write ? read_ahead_.run(turn, tasks, upcoming)
                                                : merger.preview(turn, profile_, tasks, overlay_);
  pace_.note(tasks.size(), std::chrono::steady_clock::now() - start, entries);
  return entries;
}

}  // namespace reconciler::service
