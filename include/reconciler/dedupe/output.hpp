#pragma once

#include <string>

#include "reconciler/dedupe/findings.hpp"
#include "reconciler/table/writing.hpp"

namespace reconciler::dedupe {

/// The table that the action gives, which must not be `Report`.
void write_table(const table::Reader& reader, const Findings& findings, Action action,
                 const table::Sink& sink);

struct ReportOptions {
  std::vector<std::pair<std::string, std::string>> first_members;  ///< Texts.
  std::string matching;          ///< The matcher's own report, as JSON.
  size_t most_pairs = SIZE_MAX;  ///< For each kind. The count stays whole.
  size_t preview_groups = 0;     ///< How many groups to show with their cells.
  size_t preview_after = 0;      ///< How many to pass over first.
};

/// The report, as one line of JSON.
void write_report(const table::Reader& reader, const Findings& findings,
                  const ReportOptions& options, const table::Sink& sink);

/// As "1000 records: 3 strict and 12 partial duplicates", and any doubtful pairs.
std::string summary(const Findings& findings);

}  // namespace reconciler::dedupe
