#include "reconciler/table/table.hpp"

#include "reconciler/base/parallel.hpp"

namespace reconciler::table {

Table::Table(std::string_view bytes, std::string name, ReadOptions options)
    : Table(std::make_shared<Source>(bytes, std::move(name), std::move(options))) {}

Table::Table(const InputFile& file, ReadOptions options)
    : Table(std::make_shared<Source>(file, file.name(), std::move(options))) {}

Table::Table(std::shared_ptr<const Source> source) : reader_(std::move(source)) {
  blocks_.resize(reader_.block_count());
  std::vector<std::vector<Row>> parts(blocks_.size());
  parallel_for(parts.size(), [&](size_t index) { parts[index] = load_block(index); });
  size_t count = 0;
  for (const auto& part : parts) count += part.size();
  rows_.reserve(count);
  for (const auto& part : parts) rows_.insert(rows_.end(), part.begin(), part.end());
}

std::vector<Table::Row> Table::load_block(size_t index) {
  const std::string_view text = reader_.block(index);
  Block block{.bounds = {0}};
  block.cells.reserve(text.size());
  std::vector<Row> rows;
  const auto cursor = reader_.cursor();
  for (cursor->seek(text); cursor->next();) {
    for (const std::string_view cell : cursor->cells()) {
      block.cells += cell;
      block.bounds.push_back(block.cells.size());
    }
    rows.push_back({.text = cursor->text().data(),
                    .size = static_cast<uint32_t>(cursor->text().size()),
                    .width = static_cast<uint32_t>(cursor->cells().size())});
  }
  reader_.release(text);
  block.bounds.shrink_to_fit();
  const Block& stored = blocks_[index] = std::move(block);
  const uint32_t* bounds = stored.bounds.data();
  for (Row& row : rows) {
    row.cells = stored.cells.data();
    row.bounds = bounds;
    bounds += row.width;
  }
  return rows;
}

}  // namespace reconciler::table
