#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "reconciler/table/source.hpp"

namespace reconciler::table {

/// The day from which a workbook counts. Excel's usual count has a 29 February 1900; LibreOffice's
/// agrees with it from March 1900 on.
enum class Epoch { Excel, LibreOffice, Year1904 };

/// What a number in a workbook means, given its style. A date or time is spelled as in ISO 8601,
/// a code such as `00000` keeps its zeros and punctuation, and any other number is not rounded.
class NumberFormat {
 public:
  explicit NumberFormat(NumberStyle style = {}, Epoch epoch = Epoch::Excel);

  const NumberStyle& style() const { return style_; }
  void spell(std::string& out, double value) const;
  /// The number that is spelled just so, if there is one that every spreadsheet agrees on.
  std::optional<double> value_of(std::string_view spelled) const;

 private:
  enum class Kind { Plain, Code, Date, DateAndTime, Time, Duration };

  static Kind kind_of_builtin(unsigned number);
  Kind read_code(std::string_view code);
  void spell_code(std::string& out, double value) const;
  void spell_moment(std::string& out, double value) const;

  NumberStyle style_;
  Epoch epoch_;
  std::string mask_;  ///< Of a code: its punctuation, and a letter for the place of each digit.
  Kind kind_;
};

}  // namespace reconciler::table
