#pragma once

#include <cstring>
#include <string>
#include <string_view>

#include "plan.hpp"

namespace reconciler::dedupe {

/// Spells out the compared cells of a row, so that rows are alike exactly if their signatures are
/// equal. Each cell comes with its size, so that `1,23` is not `12,3`.
class Signer {
 public:
  Signer(const Comparison& comparison, const table::Reader& reader)
      : comparison_(comparison),
        input_(reader.bytes()),
        folds_(comparison.folding.letter_case || comparison.folding.accents ||
               comparison.folding.spacing),
        takes_lines_(!folds_ && reader.layout().format == table::Format::Delimited &&
                     comparison.columns.size() == reader.layout().columns.size()),
        delimiter_(reader.layout().delimiter) {}

  /// Whether the row is like no other, for lack of a cell.
  bool skips(const table::Cursor& row) const {
    for (const size_t column : comparison_.required) {
      const std::string_view cell = row.cell(column);
      const bool plainly_filled = !cell.empty() && cell.front() > ' ';
      if (!plainly_filled && text::fold(cell, {.spacing = true}).empty()) return true;
    }
    return false;
  }

  /// Valid until the next call.
  std::string_view sign(const table::Cursor& row) {
    auto cells = row.cells();
    if (folds_) cells = folded(cells);
    size_t room = kWholeCopy;
    for (const size_t column : comparison_.columns) {
      if (column >= cells.size()) break;
      room += kLongSize + cells[column].size();
    }
    if (room > buffer_.size()) buffer_.resize(2 * room);

    char* out = buffer_.data();
    char* filled = out;  // Empty cells at the end are left out, as they are in a short row.
    const std::string_view input = input_;
    for (const size_t column : comparison_.columns) {
      if (column >= cells.size()) break;
      const std::string_view cell = cells[column];
      out = append(out, cell, input);
      filled = cell.empty() ? filled : out;
    }
    return {buffer_.data(), filled};
  }

  /// The same for rows that are alike, and seldom for others. For whole lines that is their text
  /// without quotes and closing delimiters, which takes a third of the time of a signature.
  std::string_view sketch(const table::Cursor& row) {
    if (!takes_lines_) return sign(row);
    std::string_view text = row.text();
    if (size_t quote = text.find('"'); quote != text.npos) {
      if (text.size() > buffer_.size()) buffer_.resize(2 * text.size());
      char* out = buffer_.data();
      for (; quote != text.npos; quote = text.find('"')) {
        out += text.copy(out, quote);
        text.remove_prefix(quote + 1);
      }
      text = {buffer_.data(), out + text.copy(out, text.size())};
    }
    while (text.ends_with(delimiter_)) text.remove_suffix(1);
    return text;
  }

 private:
  static constexpr size_t kWholeCopy = 48;
  static constexpr size_t kLongSize = 1 + sizeof(uint32_t);

  // Copying a fixed number of bytes, where the input has them, saves a branch that the processor
  // cannot predict.
  static char* append(char* out, std::string_view cell, std::string_view input) {
    const uint32_t size = cell.size();
    if (size < 255) {
      *out++ = static_cast<char>(size);
    } else {
      *out = '\xFF';
      std::memcpy(out + 1, &size, sizeof size);
      out += kLongSize;
    }
    const uintptr_t offset =
        reinterpret_cast<uintptr_t>(cell.data()) - reinterpret_cast<uintptr_t>(input.data());
    if (size <= kWholeCopy && offset < input.size() && offset + kWholeCopy <= input.size()) {
      std::memcpy(out, cell.data(), kWholeCopy);
    } else {
      cell.copy(out, size);
    }
    return out + size;
  }

  std::span<const std::string_view> folded(std::span<const std::string_view> cells) {
    folded_text_.resize(cells.size());
    folded_.assign(cells.size(), {});
    for (const size_t column : comparison_.columns) {
      if (column >= cells.size()) break;
      folded_[column] = folded_text_[column] = text::fold(cells[column], comparison_.folding);
    }
    return folded_;
  }

  const Comparison& comparison_;
  std::string_view input_;
  bool folds_;
  bool takes_lines_;
  char delimiter_;
  std::string buffer_;
  std::vector<std::string> folded_text_;
  std::vector<std::string_view> folded_;
};

/// Reads a row again.
inline const table::Cursor& read_row(table::Cursor& cursor, const Rows& rows, RowNumber row) {
  cursor.seek(rows.text(row));
  cursor.next();
  return cursor;
}

}  // namespace reconciler::dedupe
