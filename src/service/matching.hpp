#pragma once

#include "reconciler/match/report.hpp"
#include "reconciler/service/work/jobs.hpp"

// What the single view, look-alikes and tables share.
namespace reconciler::service {

/// `probability`, `score`, `prior` and each field's `evidence`.
nlohmann::ordered_json describe_evidence(const match::Explanation& explanation);

nlohmann::ordered_json describe_roles(const match::Model& model);

/// The report but for its warnings. A cluster goes by `name_of` its first row, under `key`.
nlohmann::ordered_json describe_report(
    const match::Report& report, const match::Model& model, const match::Settings& settings,
    const std::string& key, const std::function<nlohmann::ordered_json(uint32_t row)>& name_of);

/// `run.checkpoint()` for a caller that would write to the disk too often.
std::function<void()> occasional_checkpoint(JobRun& run);

}  // namespace reconciler::service
