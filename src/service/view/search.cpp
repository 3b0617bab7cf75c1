// Finds masters by their values. The index gives candidates, and each one is then checked.

#include <algorithm>

#include "catalog.hpp"
#include "golden.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/service/view/reading.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::service::view {
namespace {

using search::TextQuery;

TextQuery::Filters filters_of(const Search& search, state::ViewFile& file) {
  TextQuery::Filters filters;
  for (const auto& [field, value] : search.filters) {
    const auto added =
        filters.emplace(field_key(require_field(file, field)), text::fold_words(value));
    if (added->second.empty()) {
      throw Error(Fault::WrongCall, "The filter on '{}' needs a letter or a digit", field);
    }
  }
  return filters;
}

bool passes(const Golden& golden, const TextQuery::Filters& filters) {
  if (filters.empty()) return true;
  auto values = golden.values();
  return std::ranges::all_of(filters, [&](const auto& filter) {
    return std::ranges::count(values[filter.first].texts, filter.second, text::fold_words) > 0;
  });
}

std::vector<std::string> cells_of(const Golden& golden) {
  std::vector<std::string> cells;
  const match::Records& records = golden.batch().records();
  for (const uint32_t row : golden.rows()) {
    for (const uint32_t column : records.columns_of(row)) {
      cells.emplace_back(records.cell(row, column));
    }
  }
  for (const state::Decision& pin : golden.pins()) cells.push_back(pinned_text(pin));
  return cells;
}

Found list_by_id(SingleView& view, const Search& search) {
  Found found;
  view.reader.database.transaction([&] {
    std::vector<int64_t> ids = view.reader.masters.list(search.after, search.limit + 1);
    if (std::ssize(ids) > search.limit) {
      ids.pop_back();
      found.next = ids.back();
    }
    const match::MasterRules rules = view.master_rules();
    for (const int64_t id : ids) {
      found.masters.push_back(Golden(view.reader, rules, id).json());
    }
    found.ids = std::move(ids);
  });
  return found;
}

}  // namespace

Found find_masters(SingleView& view, const Search& search) {
  const auto catalog = view.catalog();
  if (!catalog) return {};
  state::ViewFile& file = view.reader;
  const TextQuery::Filters filters = filters_of(search, file);
  const TextQuery query = catalog->query(search.text, filters);
  if (query.empty()) return search.text.empty() ? list_by_id(view, search) : Found();
  Found found;
  int64_t last = 0;
  query.each(search.after, [&](uint32_t master, int64_t place) {
    std::optional<Golden::Stored> stored;
    file.database.transaction([&] { stored.emplace(file, master); });
    if (stored->sources.empty()) return true;
    const Golden golden(std::move(*stored), catalog->rules);
    if (!passes(golden, filters) || !query.is_met_by(cells_of(golden))) return true;
    if (std::ssize(found.masters) == search.limit) {
      found.next = last;
      return false;
    }
    found.masters.push_back(golden.json());
    found.ids.push_back(master);
    last = place;
    return true;
  });
  return found;
}

}  // namespace reconciler::service::view
