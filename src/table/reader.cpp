#include "reconciler/table/reader.hpp"

#include <simdjson.h>

#include <algorithm>

#include "delimited.hpp"
#include "files/encoding.hpp"
#include "json.hpp"
#include "reconciler/base/error.hpp"

namespace reconciler::table {
namespace {

/// The start of the first row after `target`, given the start of an earlier row.
const char* next_cut(const Reader& reader, const char* row, const char* target) {
  if (row > target) return row;
  if (reader.layout().format == Format::Delimited) return Splitter(reader).row_after(row, target);
  const char* end = reader.bytes().end();
  try {
    while (row <= target && row != end) {
      row = json_record_after(reader, json_record_at(reader, row).end());
    }
  } catch (const Error&) {
    return end;  // The cursor reports it, after any earlier fault.
  }
  return row;
}

}  // namespace

Reader::Reader(std::string_view bytes, std::string name, ReadOptions options)
    : Reader(std::make_shared<Source>(bytes, std::move(name), std::move(options))) {}

Reader::Reader(const InputFile& file, std::string name, ReadOptions options)
    : Reader(std::make_shared<Source>(file, std::move(name), std::move(options))) {}

Reader::Reader(std::shared_ptr<const Source> source) : source_(std::move(source)) {
  const std::string_view text = without_byte_order_mark(bytes());
  std::optional<Layout> json = recognise_json(*this, text);
  layout_ = json ? *json : recognise_delimited(*this, text, source_->options());
  cuts_.push_back(layout_.body.begin());
  if (json) layout_.columns = json_columns(*this);
}

std::vector<std::string> Reader::warnings() const {
  std::vector<std::string> all = origin().warnings;
  std::ranges::move(layout_.warnings(), std::back_inserter(all));
  return all;
}

// Cutting on demand lets one thread find the next block while the others read theirs.
std::string_view Reader::block(size_t index) const {
  const std::lock_guard lock(mutex_);
  const std::string_view body = layout_.body;
  while (cuts_.size() < index + 2) {
    const size_t target = cuts_.size() * source_->options().block_bytes;
    cuts_.push_back(target < body.size() ? next_cut(*this, cuts_.back(), &body[target])
                                         : body.end());
  }
  return {cuts_[index], cuts_[index + 1]};
}

std::unique_ptr<Cursor> Reader::cursor() const {
  return layout_.format == Format::Delimited ? delimited_cursor(*this) : json_cursor(*this);
}

void Reader::require_utf8() const {
  const bool is_utf8 = simdjson::validate_utf8(bytes());
  release(bytes());
  if (is_utf8) return;
  std::string_view rest = bytes();
  const auto line = [&] { return rest.substr(0, rest.find(layout_.newline)); };
  while (simdjson::validate_utf8(line())) rest.remove_prefix(line().size() + 1);
  fail(rest.data(), "this is not UTF-8; mend it, or set encoding");
}

size_t Reader::line_of(const char* position) const {
  return 1 + std::count(bytes().begin(), position, layout_.newline);
}

void Reader::fail(const char* position, std::string_view problem) const {
  throw Error(Fault::BadInput, "{}, line {}: {}", name(), line_of(position), problem);
}

}  // namespace reconciler::table
