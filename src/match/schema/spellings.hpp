#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "reconciler/match/records.hpp"
#include "roles/value_sample.hpp"
#include "support/workers.hpp"

namespace reconciler::match {

/// A column with each distinct cell once, so that it is read and tidied once.
struct Spellings {
  std::vector<std::string_view> texts;  ///< The first is the empty cell.
  std::vector<uint32_t> counts;         ///< The number of rows with each text.
  std::vector<uint32_t> lots;           ///< A random number for each text, made from it.
  std::vector<uint32_t> of_row;         ///< Each row's text.
};

Spellings spellings_of(const Records& records, size_t column);

/// Chosen by their content, and so regardless of row order.
ValueSample sample_of(const Spellings& column);

/// Whether some record has a cell in both.
bool occur_together(const Spellings& a, const Spellings& b);

/// One for each column.
std::vector<Spellings> collect_spellings(const Records& records, const Workers& workers);

}  // namespace reconciler::match
