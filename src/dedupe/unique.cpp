#include "unique.hpp"

#include "reconciler/base/in_order.hpp"

namespace reconciler::dedupe {
namespace {

/// The end of what goes with a removed row: its line end or, in JSON, all up to the next record.
const char* removed_end(const table::Reader& reader, const Rows& rows, RowNumber row) {
  const char* end = reader.bytes().end();
  if (reader.layout().format != table::Format::Delimited) {
    return row + 1 < rows.size() ? rows.places[row + 1].text : end;
  }
  const char* line_end = std::find(rows.text(row).end(), end, reader.layout().newline);
  return line_end == end ? end : line_end + 1;
}

}  // namespace

void write_unique(const table::Reader& reader, const Findings& findings, const table::Sink& sink) {
  const Rows& rows = findings.rows;
  std::string_view body = reader.layout().body;
  std::string_view tail = reader.layout().footer;
  RowNumber count = rows.size();
  if (reader.layout().format == table::Format::JsonArray && count > 0) {
    // The array closes after the last record that stays, with no comma in between.
    tail = {rows.text(count - 1).end(), body.end()};
    while (findings.grouping_of(count - 1) != nullptr) --count;
    body = {body.begin(), rows.text(count - 1).end()};
  }
  sink({reader.bytes().begin(), body.begin()});
  const auto copy_block = [&](size_t index, std::string& out) {
    out.clear();
    const std::string_view block = reader.block(index);
    const char* kept = block.begin();
    const RowNumber end = std::min(count, rows.block_starts[index + 1]);
    for (RowNumber row = rows.block_starts[index]; row < end; ++row) {
      if (findings.grouping_of(row) == nullptr) continue;
      out += std::string_view(kept, rows.places[row].text);
      kept = removed_end(reader, rows, row);
    }
    if (kept < body.end()) out += std::string_view(kept, std::min(block.end(), body.end()));
    reader.release(block);
  };
  in_order<std::string>(reader.block_count(), copy_block,
                        [&](size_t, const std::string& out) { sink(out); });
  sink(tail);
}

}  // namespace reconciler::dedupe
