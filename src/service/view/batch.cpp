#include "batch.hpp"

#include <algorithm>

#include "reconciler/text/fold.hpp"

namespace reconciler::service::view {

Batch::Batch(const Feed& feed) {
  feed([&](state::Source&& source) {
    Part& part = parts_[{source.system, source.shape}];
    if (part.members.empty()) id_fields_.insert(source.id_field);
    (part.lines += source.document) += '\n';
    part.members.push_back({source.serial, source.master, std::move(source.id)});
  });
  for (auto& [key, part] : parts_) {
    part.table = std::make_unique<table::Table>(
        part.lines, "A stored source", table::ReadOptions{.encoding = std::string(table::kUtf8)});
    records_.add(*part.table, key.first);
    std::ranges::move(part.members, std::back_inserter(members_));
    part.members = std::vector<Member>();
  }
}

Batch::Batch(std::vector<state::Source> sources)
    : Batch([&](const auto& visit) {
        for (state::Source& source : sources) visit(std::move(source));
      }) {}

uint32_t Batch::row_of(Serial serial) const {
  return std::ranges::find(members_, serial, &Member::serial) - members_.begin();
}

std::map<int64_t, Rows> Batch::rows_by_master() const {
  std::map<int64_t, Rows> rows;
  for (uint32_t row = 0; row < size(); ++row) rows[members_[row].master].push_back(row);
  return rows;
}

void in_portions(state::ViewFile& file,
                 const std::function<void(std::vector<state::Source>)>& work) {
  std::vector<state::Source> portion;
  size_t bytes = 0;
  file.sources.each([&](state::Source&& source) {
    bytes += source.document.size();
    portion.push_back(std::move(source));
    if (bytes < kPortionBytes) return;
    work(std::exchange(portion, {}));
    bytes = 0;
  });
  if (!portion.empty()) work(std::move(portion));
}

std::string field_key(std::string_view name) { return text::fold(name, {true, true, true}); }

}  // namespace reconciler::service::view
