#include "schema/encoded.hpp"

#include <algorithm>

namespace reconciler::match {

Encoded::Encoded(const Records& records, std::vector<FieldValues> fields, Ordering order,
                 const Parameters& parameters, const Workers& workers)
    : fields_(std::move(fields)),
      order_(std::move(order)),
      agreements_(fields_.size()),
      records_(records.size()),
      sources_(size()) {
  const auto& model = parameters.fields;
  workers.each("weighing", fields_.size(),
               [&](size_t field) { weigh_values(model[field], fields_[field]); });
  workers.each("weighing", fields_.size(), [&](size_t field) {
    const RoleTraits& role = traits_of(model[field].role);
    agreements_[field].resize(values(field).size());
    std::ranges::transform(values(field), agreements_[field].begin(), [&](const Value& value) {
      return Observation{compare(value, value, role, parameters.nicknames),
                         value.count - std::min(value.count, 2U)};
    });
  });

  workers.in_chunks("ordering", size(), [&](size_t, size_t begin, size_t end) {
    for (size_t record = begin; record < end; ++record) {
      for (const uint32_t row : rows_of(record)) records_[row] = record;
    }
  });
  const std::vector<bool> is_first = order_.firsts();
  cells_ = std::make_unique_for_overwrite<uint32_t[]>(size() * fields_.size());
  workers.in_chunks("ordering", row_count(), [&](size_t, size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      if (!is_first[row]) continue;
      uint32_t* cell = cells_.get() + records_[row] * fields_.size();
      for (const FieldValues& field : fields_) *cell++ = field.of_row[row];
      sources_[records_[row]] = records.source(row);
    }
  });
  for (FieldValues& field : fields_) field.of_row = std::vector<uint32_t>();
}

Encoded encode(const Records& records, const Parameters& parameters, const Bars& bars,
               const Run& run, const Workers& workers) {
  auto fields = read_fields(records, collect_spellings(records, workers), parameters, workers);
  Ordering order = order_rows(records, fields, parameters.roles, bars, run, workers);
  return {records, std::move(fields), std::move(order), parameters, workers};
}

}  // namespace reconciler::match
