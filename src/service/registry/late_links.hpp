#pragma once

#include "reconciler/service/registry/task.hpp"

namespace reconciler::service {

/// Copies of `pattern` that clear those of `iris` that the journal has retired: persons first,
/// since they bring their nodes.
Tasks late_link_tasks(state::Journal& journal, rdf::Terms iris, const Task& pattern);

}  // namespace reconciler::service
