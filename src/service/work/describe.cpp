#include "reconciler/service/work/describe.hpp"

#include <nlohmann/json.hpp>

namespace reconciler::service {

Described id_or_null(int64_t id) { return id == 0 ? Described() : Described(std::to_string(id)); }
Described time_or_null(state::Time time) {
  return time == 0 ? Described() : Described(state::iso_text(time));
}

Described describe(const state::Author& by) {
  const auto or_null = [](const std::string& text) {
    return text.empty() ? Described() : Described(text);
  };
  return {{"actor", or_null(by.actor)}, {"note", or_null(by.note)}};
}

Described describe(const state::Job& job, Detail detail) {
  Described described = {{"id", id_or_null(job.id)},
                         {"kind", job.kind},
                         {"state", state::kJobStatuses(job.status)},
                         {"groups", 0},
                         {"merged", 0},
                         {"held", 0},
                         {"failed", 0}};
  described.update(Described(job.counts));
  described.update(Described::parse(job.findings));
  if (detail == Detail::Summary) described.erase("graphs");
  described.update(Described::parse(job.options));
  described["trigger"] = job.trigger;
  if (detail == Detail::Whole)
    described.update(describe(state::Author{job.call.actor, job.call.note}));
  described["created"] = time_or_null(job.created);
  described["started"] = time_or_null(job.started);
  described["finished"] = time_or_null(job.finished);
  described["progress"] = {{"done", job.done}, {"total", job.total}};
  if (!job.has_ended() && !job.stage.empty()) described["stage"] = job.stage;
  if (!job.has_ended() && job.is_cancelling) described["cancelling"] = true;
  // Before a fiftieth is done, the time spent getting started would swamp the estimate.
  if (!job.waits_for.empty()) {
    described["waiting"] = job.waits_for;
  } else if (job.status == state::JobStatus::Running && job.done > job.total / 50) {
    const state::Time spent = state::now() - std::max(job.started, job.stage_started);
    described["seconds_left"] = spent * (job.total - job.done) / job.done / state::kSecond;
  }
  if (!job.error.empty()) described["error"] = job.error;
  return described;
}

std::string json_line(const Described& value) {
  return value.dump(-1, ' ', false, Described::error_handler_t::replace) + '\n';
}

}  // namespace reconciler::service
