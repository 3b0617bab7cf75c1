#include "reconciler/table/writing.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "delimited.hpp"
#include "json.hpp"
#include "reconciler/base/in_order.hpp"

namespace reconciler::table {
namespace {

bool starts_formula(std::string_view text) {
  if (text.starts_with('\t') || text.starts_with('\r')) return true;
  text = trimmed(text);
  if (text.empty()) return false;
  if (text[0] == '=' || text[0] == '@') return true;
  // A number or a phone number calls nothing, and an apostrophe would spoil it.
  if (text[0] == '+') return text.find_first_not_of("0123456789-()./, ", 1) != text.npos;
  return text[0] == '-' && text.find_first_not_of("0123456789., ", 1) != text.npos;
}

}  // namespace

void append_cell(std::string& out, std::string_view text, char delimiter) {
  const bool quoted = std::ranges::any_of(
      text, [=](char c) { return c == delimiter || c == '"' || c == '\n' || c == '\r'; });
  if (quoted) out += '"';
  if (starts_formula(text)) out += '\'';
  if (!quoted) {
    out += text;
    return;
  }
  for (const char c : text) out.append(c == '"' ? 2 : 1, c);
  out += '"';
}

void append_json_string(std::string& out, std::string_view text) {
  const auto plain = [](unsigned char c) { return c >= ' ' && c < 0x7F && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, plain)) {
    out += '"';
    out += text;
    out += '"';
  } else {
    out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
}

Appender::Appender(const Reader& reader, std::vector<NewColumn> columns)
    : reader_(reader), columns_(std::move(columns)) {
  for (const NewColumn& column : columns_) {
    if (const auto old = reader.layout().find(column.name)) replaced_.push_back(*old);
  }
}

void Appender::head(std::string& out) const {
  const Layout& layout = reader_.layout();
  out += layout.title;
  if (layout.header.empty()) return;
  std::vector<std::string_view> names;
  names.reserve(columns_.size());
  for (const NewColumn& column : columns_) names.emplace_back(column.name);
  row(out, layout.header, layout.columns.size(), names);
}

void Appender::row(std::string& out, std::string_view text, size_t width,
                   std::span<const std::string_view> values) const {
  const Layout& layout = reader_.layout();
  if (layout.format != Format::Delimited) return append_json(out, text, values);
  append_kept_cells(out, text, width);
  for (size_t i = 0; i < values.size(); ++i) {
    if (i > 0) out += layout.delimiter;
    if (!values[i].empty()) append_cell(out, values[i], layout.delimiter);
  }
}

// Each is followed by a delimiter, and a short row is filled up.
void Appender::append_kept_cells(std::string& out, std::string_view text, size_t width) const {
  const Layout& layout = reader_.layout();
  if (replaced_.empty()) {
    out += text;
    for (size_t column = width; column <= layout.columns.size(); ++column) out += layout.delimiter;
    return;
  }
  std::vector<std::string_view> cells(layout.columns.size());
  Splitter(reader_).split_raw(text.data(), cells);
  for (size_t column = 0; column < cells.size(); ++column) {
    if (std::ranges::count(replaced_, column) != 0) continue;
    out += cells[column];
    out += layout.delimiter;
  }
}

void Appender::append_json(std::string& out, std::string_view text,
                           std::span<const std::string_view> values) const {
  const std::string_view open = trimmed(text.substr(0, text.size() - 1));
  if (replaced_.empty()) {
    out += open;
  } else {
    out += '{';
    const char* previous_end = text.begin() + 1;
    for (const std::string_view member : json_members(text)) {
      const std::string_view name = member.substr(1, member.find('"', 1) - 1);
      const auto named = [&](size_t column) { return reader_.layout().columns[column] == name; };
      std::string_view spaced(previous_end, member.end());
      previous_end = member.end();
      if (std::ranges::any_of(replaced_, named)) continue;
      if (out.back() == '{' && trimmed(spaced).starts_with(',')) spaced = member;
      out += spaced;
    }
  }
  for (size_t i = 0; i < values.size(); ++i) {
    if (out.back() != '{') out += ',';
    append_json_string(out, columns_[i].name);
    out += ':';
    if (columns_[i].numeric) {
      out += values[i].empty() ? "null" : values[i];
    } else {
      append_json_string(out, values[i]);
    }
  }
  out += text.substr(open.size());
}

void write_with_columns(const Table& table, const std::vector<NewColumn>& columns,
                        const std::function<void(size_t, std::span<std::string>)>& fill,
                        const Sink& sink) {
  constexpr size_t kRowsInPiece = 2048;
  const Appender appender(table.reader(), columns);
  const std::string_view body = table.layout().body;
  const auto end_before = [&](size_t row) {
    return row == 0 ? body.begin() : table.raw(row - 1).end();
  };
  const auto render = [&](size_t piece, std::string& out) {
    out.clear();
    if (piece == 0) appender.head(out);
    std::vector<std::string> values(columns.size());
    std::vector<std::string_view> views;
    const size_t end = std::min((piece + 1) * kRowsInPiece, table.size());
    for (size_t row = piece * kRowsInPiece; row < end; ++row) {
      fill(row, values);
      views.assign(values.begin(), values.end());
      out.append(end_before(row), table.raw(row).begin());
      appender.row(out, table.raw(row), table.width(row), views);
    }
  };
  in_order<std::string>(table.size() / kRowsInPiece + 1, render,
                        [&](size_t, const std::string& out) { sink(out); });
  sink({end_before(table.size()), table.reader().bytes().end()});
}

}  // namespace reconciler::table
