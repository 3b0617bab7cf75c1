#pragma once

#include <string>

#include "reconciler/dedupe/findings.hpp"
#include "reconciler/table/writing.hpp"

namespace reconciler::dedupe {

/// The table with `isDuplicate`, `duplicateType` and `duplicateOf`.
void write_flagged(const table::Reader& reader, const Findings& findings, const table::Sink& sink);

/// The table without its duplicates.
void write_unique(const table::Reader& reader, const Findings& findings, const table::Sink& sink);

struct ReportOptions {
  std::vector<std::pair<std::string, std::string>> first_members;
  size_t most_pairs = SIZE_MAX;  ///< For each kind. The count stays whole.
  size_t preview_groups = 0;     ///< How many groups to show with their cells.
};

/// The report, as one line of JSON.
void write_report(const table::Reader& reader, const Findings& findings,
                  const ReportOptions& options, const table::Sink& sink);

/// As "1000 records: 3 strict and 12 partial duplicates".
std::string summary(const Findings& findings);

}  // namespace reconciler::dedupe
