#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reconciler/match/records.hpp"
#include "reconciler/match/settings.hpp"

namespace reconciler::golden {

struct MasterValue {
  std::string text;
  std::vector<uint32_t> origins;  ///< The rows that hold it, or that went into an average.
};

struct MasterField {
  size_t column;
  select::Selector selector;
  std::vector<MasterValue> values;  ///< None if all are blank; several only for `Distinct`.
};

/// An entity's golden record.
struct Master {
  std::vector<uint32_t> rows;       ///< By source, then by id.
  std::vector<MasterField> fields;  ///< One for each column but the id.
};

/// The records must outlive it. Safe to share between threads.
class MasterBuilder {
 public:
  /// Rules for columns or sources that the records lack have no effect.
  MasterBuilder(const match::Records& records, const match::MasterRules& rules,
                std::span<const std::string> id_columns);
  MasterBuilder(const match::Records& records, const match::MasterRules& rules,
                const std::optional<std::string>& id_column)
      : MasterBuilder(records, rules,
                      id_column ? std::span(&*id_column, 1) : std::span<const std::string>()) {}

  Master build(std::span<const uint32_t> rows) const;

 private:
  std::string_view id_of(uint32_t row) const;
  int64_t time_of(uint32_t row) const;
  MasterField build_field(size_t column, std::span<const uint32_t> rows) const;

  const match::Records& records_;
  std::vector<size_t> id_columns_;
  std::vector<select::Selector> selectors_;  ///< By column.
  std::vector<double> weights_;              ///< By source.
  std::optional<size_t> recency_column_;
  text::DateOrder recency_order_ = text::DateOrder::DayFirst;
};

/// Whether the column's unambiguous dates have the day or the month first.
text::DateOrder date_order_of(const match::Records& records, size_t column);

/// The master as a JSON object. Values from JSON sources keep their type and nesting.
std::string master_json(const match::Records& records, const Master& master);

/// A record as a JSON object on one line: its own if it has one, else its cells as strings.
std::string source_json(const match::Records& records, uint32_t row);

}  // namespace reconciler::golden
