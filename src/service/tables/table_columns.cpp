#include "reconciler/service/tables/table_columns.hpp"

#include <algorithm>

#include "reconciler/match/matcher.hpp"

namespace reconciler::service {
namespace {

void offer_column_example(TableColumn& column, std::string_view cell) {
  constexpr size_t kExamples = 3;
  constexpr size_t kLongest = 200;
  std::vector<std::string>& examples = column.examples;
  if (examples.size() == kExamples || cell.empty() || cell.size() > kLongest) return;
  if (std::ranges::find(examples, cell) == examples.end()) examples.emplace_back(cell);
}

/// The first rows. Their cells are also offered to `columns` as examples.
match::Records sample_table_rows(const table::Reader& reader, std::vector<TableColumn>& columns) {
  constexpr size_t kMostRows = 2000;
  constexpr size_t kMostCells = 100'000;
  constexpr size_t kMostBlocks = 8;
  const size_t wanted = std::min(kMostRows, kMostCells / columns.size());
  match::Records records;
  std::vector<match::Cell> cells(columns.size());
  const auto cursor = reader.cursor();
  for (size_t block = 0; block < std::min(reader.block_count(), kMostBlocks); ++block) {
    for (cursor->seek(reader.block(block)); records.size() < wanted && cursor->next();) {
      for (size_t i = 0; i < columns.size(); ++i) {
        cells[i] = {columns[i].name, cursor->cell(i)};
        offer_column_example(columns[i], cursor->cell(i));
      }
      records.add(cells);
    }
  }
  return records;
}

}  // namespace

std::vector<TableColumn> describe_columns(const table::Reader& reader,
                                          const match::Settings& matching) {
  std::vector<TableColumn> columns;
  for (const std::string& name : reader.layout().columns) columns.push_back({.name = name});
  if (columns.empty()) return columns;
  const match::Records records = sample_table_rows(reader, columns);
  if (records.size() == 0) return columns;
  const auto roles = match::infer_roles(records, matching);
  const auto places = records.columns_of(0);
  for (size_t i = 0; i < columns.size(); ++i) columns[i].role = roles.at(places[i]).role;
  return columns;
}

}  // namespace reconciler::service
