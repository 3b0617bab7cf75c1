#pragma once

#include "reconciler/dedupe/output.hpp"
#include "reconciler/match/settings.hpp"
#include "reconciler/table/form.hpp"

namespace reconciler::service {

/// One table's duplicates, found on construction, so that a bad table fails before any output.
class TableDedupe {
 public:
  /// The file must outlive this. `name` is for messages, and `matching` for a fuzzy search.
  TableDedupe(const InputFile& file, dedupe::Options options, std::string name,
              const match::Settings& matching);

  const table::Reader& reader() const { return reader_; }
  const dedupe::Findings& findings() const { return findings_; }
  void warn(std::string warning) { findings_.warnings.push_back(std::move(warning)); }

  /// The flagged table or, for `Action::Remove`, the one without duplicates.
  void write_table(table::Form form, const table::Sink& sink) const;
  void write_report(const dedupe::ReportOptions& options, const table::Sink& sink) const;

 private:
  dedupe::Options options_;
  table::Reader reader_;
  dedupe::Findings findings_;
};

}  // namespace reconciler::service
