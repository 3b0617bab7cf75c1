#include "reconciler/service/tables/appetite.hpp"

#include <algorithm>

namespace reconciler::service {

size_t Appetite::for_table(const table::Reader& reader) const {
  const std::string_view sample = reader.block(0);
  size_t memory = sample.size() * per_byte;
  const auto row = reader.cursor();
  for (row->seek(sample); row->next();) {
    const size_t values =
        row->cells().size() - std::ranges::count(row->cells(), std::string_view());
    memory += per_row + values * per_value;
  }
  memory = memory * reader.layout().body.size() / std::max<size_t>(sample.size(), 1);
  constexpr size_t kFixedPerGrowing = 9;
  return memory + std::min(fixed, kFixedPerGrowing * memory);
}

}  // namespace reconciler::service
