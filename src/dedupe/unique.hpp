#pragma once

#include "reconciler/dedupe/output.hpp"

namespace reconciler::dedupe {

/// The table without its duplicates.
void write_unique(const table::Reader& reader, const Findings& findings, const table::Sink& sink);

}  // namespace reconciler::dedupe
