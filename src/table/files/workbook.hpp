#pragma once

#include "packing.hpp"

namespace reconciler::table {

/// Whether the archive is a document of Office Open XML, as an .xlsx file is.
bool is_office_document(const Zip& archive);

/// Writes the sheet that `options` name, or else the first that is shown and looks like a table, as
/// `Sheet::write_csv` does, and says in `origin` what it found.
void write_workbook_as_csv(const Zip& archive, const ReadOptions& options, Origin& origin,
                           const Sink& sink);

}  // namespace reconciler::table
