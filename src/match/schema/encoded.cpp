#include "schema/encoded.hpp"

#include <algorithm>

#include "support/sorting.hpp"

namespace reconciler::match {
namespace {

/// Puts "Smith, John" the right way round, where the model has seen enough of either name.
void unswap_names(const Field& given, FieldValues& givens, const Field& family,
                  FieldValues& families) {
  constexpr float kClearly = 20;
  const auto misplacement = [](const FieldValues& values, const Field& other) {
    std::vector<float> odds;
    for (const Value& value : values.values) {
      odds.push_back(static_cast<float>(other.counts.at(value.hash) + 1) /
                     static_cast<float>(value.count + 1));
    }
    return odds;
  };
  const auto move = [](const Value& value, const Field& field, FieldValues& into) -> uint32_t {
    if (value.hash == 0) return 0;
    into.values.emplace_back(value).count = field.counts.at(value.hash);
    return into.values.size() - 1;
  };
  const auto given_odds = misplacement(givens, family), family_odds = misplacement(families, given);
  for (size_t row = 0; row < givens.of_row.size(); ++row) {
    const uint32_t first = givens.of_row[row], last = families.of_row[row];
    if (given_odds[first] * family_odds[last] < kClearly) continue;
    givens.of_row[row] = move(families.values[last], given, givens);
    families.of_row[row] = move(givens.values[first], family, families);
  }
}

}  // namespace

Encoded::Encoded(const Records& records, std::vector<FieldValues> fields,
                 const Parameters& parameters, const Workers& workers)
    : fields_(std::move(fields)) {
  const auto& model = parameters.fields;
  workers.each("weighing", fields_.size(), [&](size_t field) {
    for (Value& value : fields_[field].values) value.count = model[field].counts.at(value.hash);
  });
  const auto given = std::ranges::find(model, Role::GivenName, &Field::role);
  const auto family = std::ranges::find(model, Role::FamilyName, &Field::role);
  if (given != model.end() && family != model.end()) {
    unswap_names(*given, fields_[given - model.begin()], *family, fields_[family - model.begin()]);
  }
  workers.each("weighing", fields_.size(), [&](size_t index) {
    FieldValues& field = fields_[index];
    field.counts.resize(field.values.size());
    std::ranges::transform(field.values, field.counts.begin(), &Value::count);
  });
  for (uint32_t field = 0; field < fields_.size(); ++field) {
    if (fields_[field].values.size() > 1 && !is_name_affix(model[field]))
      expected_.push_back(field);
  }

  number_records(records, parameters, workers);
  cells_ = std::make_unique_for_overwrite<uint32_t[]>(size() * fields_.size());
  sources_.resize(size());
  workers.in_chunks("ordering", size(), [&](size_t, size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      uint32_t* cell = cells_.get() + records_[row] * fields_.size();
      for (const FieldValues& field : fields_) *cell++ = field.of_row[row];
      sources_[records_[row]] = records.source(row);
    }
  });
  for (FieldValues& field : fields_) field.of_row = std::vector<uint32_t>();
}

void Encoded::number_records(const Records& records, const Parameters& parameters,
                             const Workers& workers) {
  std::vector<uint64_t> content(records.size());
  std::vector<Packed> order(records.size());
  workers.in_chunks("ordering", order.size(), [&](size_t, size_t begin, size_t end) {
    for (const FieldValues& field : fields_) {
      for (size_t row = begin; row < end; ++row)
        content[row] = mix(content[row] + field.values[field.of_row[row]].hash);
    }
    for (size_t row = begin; row < end; ++row) order[row] = packed(first_of(content[row]), row);
  });
  const auto id_role = std::ranges::find(parameters.roles, Role::Id, &ColumnRole::role);
  const auto id = id_role == parameters.roles.end() ? std::nullopt : records.find(id_role->column);
  const auto before = [&](uint32_t a, uint32_t b) {
    if (content[a] != content[b]) return content[a] < content[b];
    for (const FieldValues& field : fields_) {
      if (field.of_row[a] == field.of_row[b]) continue;
      const auto x = field.values[field.of_row[a]].text(), y = field.values[field.of_row[b]].text();
      if (x != y) return x < y;
    }
    const auto name = [&](uint32_t row) {
      return std::pair(records.source(row), id ? records.cell(row, *id) : "");
    };
    return name(a) < name(b);
  };
  radix_sort(order, kByFirst);
  std::vector<std::span<Packed>> ties;
  each_run(order, [&](std::span<Packed> run) { ties.push_back(run); });
  workers.in_chunks("ordering", ties.size(), [&](size_t, size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) std::ranges::sort(ties[i], before, second_of);
  });

  rows_.resize(order.size());
  records_.resize(order.size());
  contents_.resize(order.size());
  workers.in_chunks("ordering", order.size(), [&](size_t, size_t begin, size_t end) {
    for (size_t record = begin; record < end; ++record) {
      const uint32_t row = rows_[record] = second_of(order[record]);
      records_[row] = record;
      contents_[record] = content[row];
    }
  });
}

void Encoded::prefetch_all(std::span<const uint32_t> records) const {
  for (const uint32_t record : records) prefetch_cells(record);
  for (const uint32_t record : records) {
    for (size_t field = 0; field < fields_.size(); ++field) prefetch(&value(record, field));
  }
  for (const uint32_t record : records) {
    for (size_t field = 0; field < fields_.size(); ++field) value(record, field).prefetch_text();
  }
}

bool Encoded::are_copies(uint32_t a, uint32_t b) const {
  if (contents_[a] != contents_[b]) return false;
  const size_t blank =
      std::ranges::count_if(expected_, [&](uint32_t field) { return cells(a)[field] == 0; });
  return blank * 3 < expected_.size();
}

Encoded encode(const Records& records, const Parameters& parameters, const Workers& workers) {
  auto fields = read_fields(records, collect_spellings(records, workers), parameters, workers);
  return {records, std::move(fields), parameters, workers};
}

}  // namespace reconciler::match
