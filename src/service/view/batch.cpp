#include "batch.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "reconciler/base/in_order.hpp"
#include "reconciler/table/columns.hpp"

namespace reconciler::service::view {

Batch::Batch(const Feed& feed) {
  feed([&](state::Source&& source) {
    Part& part = parts_[{source.system, source.shape}];
    if (part.members.empty()) part.renaming = std::move(source.renaming);
    if (!source.id_field.empty()) id_fields_.insert(source.id_field);
    (part.lines += source.document) += '\n';
    part.members.push_back({source.serial, source.master});
    part.ids.push_back(std::move(source.id));
  });
  for (auto& [key, part] : parts_) {
    part.table = std::make_unique<table::Table>(
        part.lines, "A stored source", table::ReadOptions{.encoding = std::string(table::kUtf8)});
    records_.add(*part.table, key.first, fields_of(part));
    std::ranges::move(part.members, std::back_inserter(members_));
    std::ranges::move(part.ids, std::back_inserter(ids_));
  }
}

Batch::Batch(std::vector<state::Source> sources)
    : Batch([&](const auto& visit) {
        for (state::Source& source : sources) visit(std::move(source));
      }) {}

Batch::Batch(state::ViewFile& file, const std::function<void()>& pause) {
  members_.reserve(file.tally().sources);
  Pipeline<std::unique_ptr<Batch>> reading([&](const std::unique_ptr<Batch>& portion) {
    records_.add(portion->records_);
    members_.insert(members_.end(), portion->members_.begin(), portion->members_.end());
    id_fields_.merge(portion->id_fields_);
    pause();
  });
  in_portions(file, [&](std::vector<state::Source> sources) {
    reading.add([portion = std::move(sources)]() mutable {
      return std::make_unique<Batch>(std::move(portion));
    });
  });
  reading.finish();
}

std::vector<std::string> Batch::fields_of(const Part& part) {
  std::vector<std::string> names = part.table->columns();
  if (part.renaming.empty()) return names;
  const auto renaming = nlohmann::json::parse(part.renaming);
  for (std::string& name : names) {
    const auto field = renaming.find(name);
    if (field == renaming.end() || field_key(field->get<std::string>()) == field_key(name))
      continue;
    const auto& wanted = field->get_ref<const std::string&>();
    if (table::find_column(names, wanted) || table::find_column(part.table->columns(), wanted)) {
      unmapped_column_ = name;
    } else {
      name = wanted;
    }
  }
  return names;
}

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

std::string field_key(std::string_view name) { return table::column_key(name); }

}  // namespace reconciler::service::view
