#pragma once

#include <memory>
#include <memory_resource>
#include <span>
#include <vector>

#include "model/parameters.hpp"
#include "schema/spellings.hpp"

namespace reconciler::match {

/// One field of all records, in the order of their rows.
struct FieldValues {
  std::vector<Value> values;  ///< The first is the blank.
  std::vector<uint32_t> of_row;
  std::unique_ptr<std::pmr::monotonic_buffer_resource> memory =
      std::make_unique<std::pmr::monotonic_buffer_resource>();
};

std::vector<FieldValues> read_fields(const Records& records, std::span<const Spellings> columns,
                                     const Parameters& parameters, const Workers& workers);

/// Sets a field's frequencies, from the rows that `is_counted` marks.
void count_values(const FieldValues& read, const std::vector<bool>& is_counted, Field& field);

/// The reverse: gives each value its count, and each word its weight.
void weigh_values(const Field& field, FieldValues& read);

}  // namespace reconciler::match
