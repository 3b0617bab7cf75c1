#pragma once

#include "reconciler/service/view/single_view.hpp"

namespace reconciler::service::view {

inline const std::string kUndoImportKind = "undo-import";

/// The work of a job of that kind.
void undo_import(SingleView& view, JobRun& run);

}  // namespace reconciler::service::view
