#include "reconciler/service/view/running_imports.hpp"

#include <nlohmann/json.hpp>

#include "reconciler/base/error.hpp"
#include "reconciler/base/random.hpp"

namespace reconciler::service::view {

RunningImports::Progress::Progress(RunningImports& all, std::string ticket, std::string system)
    : all_(all), ticket_(ticket.empty() ? random_hex(8) : std::move(ticket)) {
  const std::lock_guard lock(all_.mutex_);
  if (!all_.running_.try_emplace(ticket_, Status{std::move(system)}).second) {
    throw Error(Fault::Conflict, "An import with this ticket is running");
  }
}

RunningImports::Progress::~Progress() {
  const std::lock_guard lock(all_.mutex_);
  all_.running_.erase(ticket_);
}

void RunningImports::Progress::start(std::string_view stage, int64_t total) {
  const std::lock_guard lock(all_.mutex_);
  Status& status = all_.uncancelled(ticket_);
  status.stage = stage;
  status.done = 0;
  status.total = total;
}

void RunningImports::Progress::show(std::string_view stage, double share) {
  start(stage, 100);
  advance(static_cast<int64_t>(100 * share));
}

void RunningImports::Progress::advance(int64_t steps) {
  const std::lock_guard lock(all_.mutex_);
  all_.uncancelled(ticket_).done += steps;
}

RunningImports::Status& RunningImports::uncancelled(const std::string& ticket) {
  Status& status = running_.at(ticket);
  if (!status.is_cancelled) return status;
  throw Error(Fault::Conflict, "The import was cancelled, and has changed nothing");
}

void RunningImports::cancel(const std::string& ticket) {
  const std::lock_guard lock(mutex_);
  const auto found = running_.find(ticket);
  if (found == running_.end()) throw Error(Fault::NotFound, "No such import is running");
  if (found->second.stage == kCommitting) {
    throw Error(Fault::Conflict, "It is too late to cancel this import; take it back");
  }
  found->second.is_cancelled = true;
}

Described RunningImports::describe() const {
  const std::lock_guard lock(mutex_);
  Described all = Described::array();
  for (const auto& [ticket, status] : running_) {
    all.push_back({{"ticket", ticket},
                   {"system", status.system},
                   {"stage", status.stage},
                   {"progress", {{"done", status.done}, {"total", status.total}}}});
  }
  return all;
}

}  // namespace reconciler::service::view
