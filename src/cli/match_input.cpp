#include "match_input.hpp"

#include <algorithm>
#include <unordered_map>

#include "reconciler/base/error.hpp"
#include "table_options.hpp"

namespace reconciler::cli {
namespace {

/// Taken for one record, `{"data": [{...}, {...}]}` would seem to have no matches.
void refuse_wrapping_object(const table::Table& table) {
  if (table.layout().format != table::Format::JsonLines || table.size() != 1) return;
  const auto second_item = [](const std::string& column) { return column.find(".1."); };
  const auto column = std::ranges::min_element(table.columns(), {}, second_item);
  if (column == table.columns().end() || second_item(*column) == std::string::npos) return;
  throw Error(Fault::BadInput, "{} is a single JSON object; give only the array in its '{}'",
              table.reader().name(), column->substr(0, second_item(*column)));
}

}  // namespace

MatchInput::MatchInput(const std::vector<std::string>& paths, const table::ReadOptions& options) {
  const auto stem_of = [](const std::string& path) {
    const std::filesystem::path file(path);
    return (file.extension() == ".gz" ? file.stem() : file).stem().string();
  };
  for (const std::string& path : paths) {
    if (std::ranges::count(paths, path) > 1)
      throw Error(Fault::WrongCall, "{} is given twice", path);
    const bool distinct = std::ranges::count(paths, stem_of(path), stem_of) == 1;
    const InputFile& file = files_.emplace_back(path);
    const table::Table& table = tables_.emplace_back(file, options);
    table.reader().require_utf8();
    tell_origin(table.reader());
    for (const std::string& warning : table.reader().warnings())
      fmt::print(stderr, "Warning: {}: {}\n", file.name(), warning);
    refuse_wrapping_object(table);
    records_.add(table, distinct ? stem_of(path) : path);
  }
}

std::vector<uint32_t> read_truth(const std::filesystem::path& path, const golden::Names& names) {
  const size_t count = names.records().size();
  const InputFile file(path);
  const table::Table truth(file);
  if (truth.columns().size() < 2)
    throw Error(Fault::BadInput, "{} needs the columns id and cluster", file.name());
  const size_t id = truth.layout().find("id").value_or(0);
  const size_t cluster = truth.layout().find("cluster").value_or(id == 0 ? 1 : 0);
  std::unordered_map<std::string_view, uint32_t> labels(truth.size()), label_by_id(truth.size());
  for (size_t row = 0; row < truth.size(); ++row) {
    const auto label = table::trimmed(truth.cell(row, cluster));
    if (label.empty()) continue;
    label_by_id[table::trimmed(truth.cell(row, id))] =
        labels.try_emplace(label, labels.size()).first->second;
  }
  std::vector<uint32_t> result;
  bool any_known = count == 0;
  for (uint32_t row = 0; row < count; ++row) {
    auto found = label_by_id.find(names.of(row));
    if (found == label_by_id.end()) found = label_by_id.find(names.id_of(row));
    any_known |= found != label_by_id.end();
    result.push_back(found == label_by_id.end() ? labels.size() + row : found->second);
  }
  if (!any_known) throw Error(Fault::BadInput, "{} has none of the records' ids", file.name());
  return result;
}

}  // namespace reconciler::cli
