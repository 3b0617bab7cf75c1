#pragma once

#include "reconciler/service/registry/task.hpp"

namespace reconciler::service {

/// Copies of `pattern` that clear those of `iris` that this profile has retired: persons first,
/// since they bring their nodes.
Tasks late_link_tasks(state::Journal& journal, const merge::Profile& profile, rdf::Terms iris,
                      const Task& pattern);

}  // namespace reconciler::service
