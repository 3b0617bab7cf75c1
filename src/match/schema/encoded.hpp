#pragma once

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>

#include "model/parameters.hpp"
#include "schema/spellings.hpp"

namespace reconciler::match {

/// A tidied value. It lies within one cache line.
struct alignas(32) Value {
  const char* data = "";
  uint64_t hash = 0;     ///< Of its text without spaces; 0 if it is blank.
  uint64_t bigrams = 0;  ///< One bit for each pair of neighbouring bytes, shared by many.
  uint32_t count = 0;    ///< The model's count of records that hold it.
  uint16_t size = 0;
  uint8_t bigram_count = 0;
  bool has_words : 1 = false;
  bool has_nicknames : 1 = false;
  bool has_figures : 1 = false;  ///< Digits, or the signs of "C++" and "C#".

  std::string_view text() const { return {data, size}; }
  void prefetch_text() const {
    prefetch(data);
    prefetch(data + size);
  }
};

/// One field of all records, in the order of their rows.
struct FieldValues {
  std::vector<Value> values;     ///< The first is the blank.
  std::vector<uint32_t> counts;  ///< Each value's `count` again, as it is often all that is needed.
  std::vector<uint32_t> of_row;
  std::unique_ptr<std::pmr::monotonic_buffer_resource> texts =
      std::make_unique<std::pmr::monotonic_buffer_resource>();
};

std::vector<FieldValues> read_fields(const Records& records, std::span<const Spellings> columns,
                                     const Parameters& parameters, const Workers& workers);

/// Sets each field's `counts`, `filled` and `siblings`.
void count_values(std::span<const FieldValues> values, std::span<Field> fields,
                  const Workers& workers);

/// The records as the matcher sees them. They are numbered by their content instead of their row,
/// which is what makes every later step independent of the order of the input.
class Encoded {
 public:
  Encoded(const Records& records, std::vector<FieldValues> fields, const Parameters& parameters,
          const Workers& workers);

  size_t size() const { return rows_.size(); }
  size_t field_count() const { return fields_.size(); }
  uint32_t row_of(uint32_t record) const { return rows_[record]; }
  uint32_t record_of(uint32_t row) const { return records_[row]; }
  uint32_t source(uint32_t record) const { return sources_[record]; }

  std::span<const uint32_t> cells(uint32_t record) const {
    return {cells_.get() + record * fields_.size(), fields_.size()};
  }
  const Value& value(uint32_t record, size_t field) const {
    return fields_[field].values[cells(record)[field]];
  }
  std::span<const Value> values(size_t field) const { return fields_[field].values; }

  std::span<const uint32_t> counts(size_t field) const { return fields_[field].counts; }

  /// Asks memory ahead of time for a record's cells.
  void prefetch_cells(uint32_t record) const {
    prefetch(cells(record).data());
    prefetch(cells(record).data() + fields_.size());
  }
  /// The same for all that is known of some records, which costs little more than for one.
  void prefetch_all(std::span<const uint32_t> records) const;

  /// Whether two records hold the same values, and enough of them to be taken for one entity
  /// however common those are. Such records have neighbouring numbers.
  bool are_copies(uint32_t a, uint32_t b) const;

 private:
  void number_records(const Records& records, const Parameters& parameters, const Workers& workers);

  std::vector<FieldValues> fields_;
  std::vector<uint32_t> expected_;  ///< The fields that a full record fills.
  std::unique_ptr<uint32_t[]> cells_;
  std::vector<uint64_t> contents_;
  std::vector<uint32_t> rows_;
  std::vector<uint32_t> records_;
  std::vector<uint32_t> sources_;
};

/// Encodes records under a model that is already learned.
Encoded encode(const Records& records, const Parameters& parameters, const Workers& workers);

}  // namespace reconciler::match
