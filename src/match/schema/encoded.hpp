#pragma once

#include <memory>
#include <span>
#include <vector>

#include "schema/ordering.hpp"

namespace reconciler::match {

/// How one field of two records compares.
struct Observation {
  Level level : 5 = kMissing;
  uint32_t others : 27 = 0;  ///< The number of other records that hold the commoner value.
};

/// The records as the matcher sees them, numbered as in `Ordering`.
class Encoded {
 public:
  Encoded(const Records& records, std::vector<FieldValues> fields, Ordering order,
          const Parameters& parameters, const Workers& workers);

  size_t size() const { return order_.size(); }
  size_t row_count() const { return order_.rows.size(); }
  size_t field_count() const { return fields_.size(); }
  /// The row that stands for a record, and then its copies.
  std::span<const uint32_t> rows_of(uint32_t record) const {
    return {order_.rows.data() + order_.starts[record],
            order_.rows.data() + order_.starts[record + 1]};
  }
  uint32_t row_of(uint32_t record) const { return order_.rows[order_.starts[record]]; }
  uint32_t record_of(uint32_t row) const { return records_[row]; }
  uint32_t source(uint32_t record) const { return sources_[record]; }
  bool are_copies(uint32_t a, uint32_t b) const { return order_.contents[a] == order_.contents[b]; }

  std::span<const uint32_t> cells(uint32_t record) const {
    return {cells_.get() + record * fields_.size(), fields_.size()};
  }
  const Value& value(uint32_t record, size_t field) const {
    return fields_[field].values[cells(record)[field]];
  }
  std::span<const Value> values(size_t field) const { return fields_[field].values; }
  /// How each value compares with itself, which is often all that is needed of it.
  std::span<const Observation> agreements(size_t field) const { return agreements_[field]; }

  /// Asks memory ahead of time for a record's cells.
  void prefetch_cells(uint32_t record) const {
    prefetch(cells(record).data());
    prefetch(cells(record).data() + fields_.size());
  }

 private:
  std::vector<FieldValues> fields_;
  Ordering order_;
  std::vector<std::vector<Observation>> agreements_;
  std::unique_ptr<uint32_t[]> cells_;
  std::vector<uint32_t> records_;
  std::vector<uint32_t> sources_;
};

/// Encodes records under a model that is already learned.
Encoded encode(const Records& records, const Parameters& parameters, const Bars& bars,
               const Run& run, const Workers& workers);

}  // namespace reconciler::match
