#pragma once

#include "reconciler/service/work/jobs.hpp"
#include "reconciler/service/work/reviews.hpp"

namespace reconciler::service {

/// What the registry and the single view share. They define their kinds of job and of review in
/// it, so its jobs must stop before they go.
struct Workspace {
  /// Opens the state in `data_folder`. No job runs until `jobs.start()`.
  explicit Workspace(const std::filesystem::path& data_folder, std::chrono::seconds patience = {},
                     Jobs::Silence silence = {})
      : folder(data_folder),
        state(folder / "state.db"),
        jobs(state, patience, std::move(silence)) {}

  const std::filesystem::path folder;
  state::State state;
  Jobs jobs;
  Reviews reviews{state.reviews};
};

}  // namespace reconciler::service
