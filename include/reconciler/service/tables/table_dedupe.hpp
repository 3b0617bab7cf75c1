#pragma once

#include "reconciler/dedupe/output.hpp"
#include "reconciler/service/steering.hpp"
#include "reconciler/table/form.hpp"

namespace reconciler::service {

/// One table's duplicates, found on construction, so that a bad table fails before any output.
class TableDedupe {
 public:
  /// The file must outlive this. `name` is for messages, and `matching` for a fuzzy search.
  /// `set_aside` hears beforehand how much memory that takes, and may throw.
  TableDedupe(const InputFile& file, dedupe::Options options, std::string name,
              const MatchSettings& matching, const std::function<void(size_t)>& set_aside = {});

  const table::Reader& reader() const { return reader_; }
  const dedupe::Findings& findings() const { return findings_; }
  void warn(std::string warning) { findings_.warnings.push_back(std::move(warning)); }

  /// What the action makes of the table.
  void write_table(table::Form form, const table::Sink& sink) const;
  void write_report(dedupe::ReportOptions options, const table::Sink& sink) const;

 private:
  dedupe::Likeness find_alike(MatchSettings settings, const dedupe::FuzzyColumns& columns,
                              std::vector<std::string>& warnings);

  dedupe::Options options_;
  table::Reader reader_;
  dedupe::Findings findings_;
  std::string matcher_report_;  ///< JSON, after a fuzzy search.
};

}  // namespace reconciler::service
