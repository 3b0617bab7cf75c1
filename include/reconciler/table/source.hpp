#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "reconciler/base/input_file.hpp"
#include "reconciler/table/read_options.hpp"

namespace reconciler::table {

/// Receives output in order.
using Sink = std::function<void(std::string_view)>;
using Producer = std::function<void(const Sink&)>;

constexpr std::string_view kUtf8 = "UTF-8";

/// How a workbook shows a number: by a format that is built in, or by a code such as `00000`.
struct NumberStyle {
  unsigned builtin = 0;
  std::string code;

  auto operator<=>(const NumberStyle&) const = default;
};

/// The form in which a table came.
struct Origin {
  std::string encoding{kUtf8};
  /// What the table was in, from the outside in: "gzip", "a zip archive".
  std::vector<std::string> wrappers;
  bool is_workbook = false;
  bool is_part = false;             ///< The file holds more than the table's cells.
  std::string sheet;                ///< The sheet or the archive's file that was read.
  std::vector<std::string> sheets;  ///< All of the workbook's.
  std::vector<NumberStyle> styles;  ///< By column, if all of its numbers share one.
  std::vector<std::string> warnings;

  /// Such as "windows-1252 text in gzip". Empty for a plain file in UTF-8.
  std::string description() const;
};

/// A file as people have it, turned into the text that a `Reader` takes: UTF-8 that is delimited or
/// JSON. Text that is so already is not copied, and any other goes to a nameless temporary file.
class Source {
 public:
  /// The bytes must outlive it. `name` is for messages. Throws `BadInput` or `TooLarge`.
  Source(std::string_view bytes, std::string name, ReadOptions options);
  Source(const InputFile& file, std::string name, ReadOptions options);

  std::string_view text() const { return text_; }
  const std::string& name() const { return name_; }
  const Origin& origin() const { return origin_; }
  /// Those that were given, and what the file says of itself.
  const ReadOptions& options() const { return options_; }
  /// Gives back the memory of a part of the text, which stays readable.
  void release(std::string_view part) const;

 private:
  void unwrap();
  void unzip();
  void decode();
  std::string_view first_part_beyond_ascii() const;
  void replace_text(const Producer& produce);

  std::string_view text_;
  std::string name_;
  ReadOptions options_;
  Origin origin_;
  const InputFile* file_ = nullptr;  ///< That holds the text, if any does.
  std::unique_ptr<InputFile> spooled_;
};

}  // namespace reconciler::table
