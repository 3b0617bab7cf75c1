#include "reconciler/service/table_dedupe.hpp"

#include "reconciler/base/error.hpp"

namespace reconciler::service {

TableDedupe::TableDedupe(const InputFile& file, dedupe::Options options, std::string name)
    : options_(std::move(options)),
      reader_(file, std::move(name), {.delimiter = options_.delimiter}) {
  findings_ = dedupe::find_duplicates(reader_, options_, [](const auto&) -> std::vector<uint32_t> {
    throw Error(Fault::WrongCall, "This build has no fuzzy matching");
  });
}

void TableDedupe::write_table(const table::Sink& sink) const {
  if (options_.action == dedupe::Action::Remove) {
    dedupe::write_unique(reader_, findings_, sink);
  } else {
    dedupe::write_flagged(reader_, findings_, sink);
  }
}

void TableDedupe::write_report(const dedupe::ReportOptions& options,
                               const table::Sink& sink) const {
  dedupe::write_report(reader_, findings_, options, sink);
}

}  // namespace reconciler::service
