#include <fmt/ranges.h>

#include "golden.hpp"
#include "reconciler/base/in_order.hpp"
#include "reconciler/service/view/reading.hpp"

namespace reconciler::service::view {
namespace {

using Cells = std::vector<std::string>;

std::string csv_line(const Cells& cells) {
  std::string line;
  for (const std::string& cell : cells) {
    table::append_cell(line, cell);
    line += ',';
  }
  line.back() = '\n';
  return line;
}

std::string csv_header(Cells names, const Cells& fields) {
  names.insert(names.end(), fields.begin(), fields.end());
  return csv_line(names);
}

Cells master_cells(const Golden& golden, const Cells& field_keys) {
  std::vector<std::string_view> ids;
  for (const uint32_t row : golden.rows()) ids.push_back(golden.batch().id(row));
  Cells cells = {std::to_string(golden.id()), fmt::to_string(fmt::join(ids, "; "))};
  auto values = golden.values();
  for (const std::string& key : field_keys) {
    cells.push_back(fmt::to_string(fmt::join(values[key].texts, "; ")));
  }
  return cells;
}

std::string source_lines(const Batch& batch, const Cells& fields) {
  std::vector<std::optional<size_t>> columns;
  for (const std::string& field : fields) columns.push_back(batch.records().find(field));
  std::map<Serial, uint32_t> rows;  // A batch has them by system and shape.
  for (uint32_t row = 0; row < batch.size(); ++row) rows[batch[row].serial] = row;
  std::string lines;
  for (const auto& [serial, row] : rows) {
    Cells cells = {batch.id(row), std::to_string(batch[row].master), batch.system(row)};
    for (const auto column : columns) {
      cells.emplace_back(column ? batch.records().cell(row, *column) : "");
    }
    lines += csv_line(cells);
  }
  return lines;
}

using StoredMasters = std::vector<Golden::Stored>;

void masters_in_portions(state::ViewFile& file, const std::function<void(StoredMasters)>& work) {
  StoredMasters portion;
  size_t bytes = 0;
  for (const int64_t id : file.masters.list(0, INT64_MAX)) {
    for (const auto& source : portion.emplace_back(file, id).sources)
      bytes += source.document.size();
    if (bytes < kPortionBytes) continue;
    work(std::exchange(portion, {}));
    bytes = 0;
  }
  if (!portion.empty()) work(std::move(portion));
}

}  // namespace

void export_masters(const SingleView& view, ExportFormat format, const table::Sink& sink) {
  state::ViewFile file(view.path);
  file.database.transaction([&] {
    Cells fields = file.sources.fields();
    const match::MasterRules rules = view.master_rules();
    const bool as_csv = format == ExportFormat::Csv;
    if (as_csv) sink(csv_header({"_id", "_sources"}, fields));
    std::ranges::transform(fields, fields.begin(), field_key);
    Pipeline<std::string> writing(sink);
    masters_in_portions(file, [&](StoredMasters masters) {
      writing.add([&, portion = std::move(masters)]() mutable {
        std::string lines;
        for (Golden::Stored& stored : portion) {
          const Golden golden(std::move(stored), rules);
          lines += as_csv ? csv_line(master_cells(golden, fields)) : golden.json() + '\n';
        }
        return lines;
      });
    });
    writing.finish();
  });
}

void export_sources(const SingleView& view, ExportFormat format, const table::Sink& sink) {
  state::ViewFile file(view.path);
  if (format == ExportFormat::JsonLines) {
    return file.sources.each([&](state::Source&& source) { sink(source.document += '\n'); });
  }
  file.database.transaction([&] {
    const Cells fields = file.sources.fields();
    sink(csv_header({"_id", "_master", "_system"}, fields));
    Pipeline<std::string> writing(sink);
    in_portions(file, [&](std::vector<state::Source> sources) {
      writing.add([&, portion = std::move(sources)]() mutable {
        return source_lines(Batch(std::move(portion)), fields);
      });
    });
    writing.finish();
  });
}

}  // namespace reconciler::service::view
