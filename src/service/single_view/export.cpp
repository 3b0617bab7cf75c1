#include <fmt/ranges.h>

#include "golden.hpp"
#include "reconciler/service/single_view/reading.hpp"

namespace reconciler::service::view {
namespace {

using Cells = std::vector<std::string>;

void write_csv_row(const Cells& cells, const table::Sink& sink) {
  std::string line;
  for (const std::string& cell : cells) {
    table::append_cell(line, cell);
    line += ',';
  }
  line.back() = '\n';
  sink(line);
}

void write_csv_header(Cells names, const Cells& fields, const table::Sink& sink) {
  names.insert(names.end(), fields.begin(), fields.end());
  write_csv_row(names, sink);
}

Cells master_cells(const Golden& golden, const Cells& field_keys) {
  std::vector<std::string_view> ids;
  for (const uint32_t row : golden.rows()) ids.push_back(golden.batch()[row].id);
  Cells cells = {std::to_string(golden.id()), fmt::to_string(fmt::join(ids, "; "))};
  auto values = golden.values();
  for (const std::string& key : field_keys) {
    cells.push_back(fmt::to_string(fmt::join(values[key].texts, "; ")));
  }
  return cells;
}

void write_source_rows(const Batch& batch, const Cells& fields, const table::Sink& sink) {
  std::vector<std::optional<size_t>> columns;
  for (const std::string& field : fields) columns.push_back(batch.records().find(field));
  std::map<Serial, uint32_t> rows;  // A batch has them by system and shape.
  for (uint32_t row = 0; row < batch.size(); ++row) rows[batch[row].serial] = row;
  for (const auto& [serial, row] : rows) {
    Cells cells = {batch[row].id, std::to_string(batch[row].master), batch.system(row)};
    for (const auto column : columns) {
      cells.emplace_back(column ? batch.records().cell(row, *column) : "");
    }
    write_csv_row(cells, sink);
  }
}

}  // namespace

void export_masters(const SingleView& view, ExportFormat format, const table::Sink& sink) {
  state::ViewFile file(view.path);
  file.database.transaction([&] {
    Cells fields = file.sources.fields();
    if (format == ExportFormat::Csv) write_csv_header({"_id", "_sources"}, fields, sink);
    std::ranges::transform(fields, fields.begin(), field_key);
    for (const int64_t id : file.masters.list(0, INT64_MAX)) {
      const Golden golden(file, view.settings, id);
      if (format == ExportFormat::Csv) {
        write_csv_row(master_cells(golden, fields), sink);
      } else {
        sink(golden.json() + '\n');
      }
    }
  });
}

void export_sources(const SingleView& view, ExportFormat format, const table::Sink& sink) {
  state::ViewFile file(view.path);
  if (format == ExportFormat::JsonLines) {
    return file.sources.each([&](state::Source&& source) { sink(source.document += '\n'); });
  }
  file.database.transaction([&] {
    const Cells fields = file.sources.fields();
    write_csv_header({"_id", "_master", "_system"}, fields, sink);
    in_portions(file, [&](std::vector<state::Source> portion) {
      write_source_rows(Batch(std::move(portion)), fields, sink);
    });
  });
}

}  // namespace reconciler::service::view
