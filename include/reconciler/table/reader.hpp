#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reconciler/table/layout.hpp"
#include "reconciler/table/source.hpp"

namespace reconciler::table {

/// Walks over rows, passing by the empty ones. For one thread at a time.
class Cursor {
 public:
  virtual ~Cursor() = default;

  /// Goes to just before `part`, which is a block or the text of a row.
  virtual void seek(std::string_view part) = 0;
  /// Reads the part's next row, if it has one. Throws `BadInput`, naming the line.
  virtual bool next() = 0;

  /// The row's own bytes, without a line end.
  std::string_view text() const { return text_; }
  /// Unquoted, and valid until `next`. A short row has fewer cells than there are columns.
  std::span<const std::string_view> cells() const { return {cells_.data(), count_}; }
  std::string_view cell(size_t column) const { return column < count_ ? cells_[column] : ""; }

 protected:
  std::string_view text_;
  std::vector<std::string_view> cells_;
  size_t count_ = 0;
};

/// Recognises a `Source`'s text as delimited, a JSON array or JSON Lines, and cuts it into blocks
/// of whole rows that threads can read independently. The bytes must outlive it. Safe to share
/// between threads.
class Reader {
 public:
  /// `name` is for messages. Throws `BadInput` or `TooLarge`.
  Reader(std::string_view bytes, std::string name, ReadOptions options = {});
  Reader(const InputFile& file, std::string name, ReadOptions options = {});
  explicit Reader(std::shared_ptr<const Source> source);

  const std::shared_ptr<const Source>& source() const { return source_; }
  const Origin& origin() const { return source_->origin(); }
  /// The source's text, not the file as it came.
  std::string_view bytes() const { return source_->text(); }
  const std::string& name() const { return source_->name(); }
  const Layout& layout() const { return layout_; }
  /// All that was assumed about the file and that its owner should know.
  std::vector<std::string> warnings() const;

  size_t block_count() const { return layout_.body.size() / source_->options().block_bytes + 1; }
  /// The blocks cover the body in order. Some may be empty.
  std::string_view block(size_t index) const;
  std::unique_ptr<Cursor> cursor() const;

  /// Gives back the memory of a part of a file. The part stays readable.
  void release(std::string_view part) const { source_->release(part); }
  /// Throws `BadInput`, naming the first line that is not UTF-8.
  void require_utf8() const;
  /// Counts from the start, so it is meant for messages.
  size_t line_of(const char* position) const;
  /// Throws `BadInput` as "NAME, line N: PROBLEM".
  [[noreturn]] void fail(const char* position, std::string_view problem) const;

 private:
  std::shared_ptr<const Source> source_;
  Layout layout_;
  mutable std::mutex mutex_;
  mutable std::vector<const char*> cuts_;  ///< Where the blocks start, as far as is known yet.
};

}  // namespace reconciler::table
