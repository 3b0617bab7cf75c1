// Flattens JSON records into cells.

#include <simdjson.h>

#include <algorithm>
#include <atomic>
#include <unordered_map>

#include "json.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/base/parallel.hpp"

namespace reconciler::table {
namespace {

constexpr size_t kMaxNameBytes = 1024;
/// Records that share hardly any names would make a table far larger than their text.
constexpr size_t kMaxCellsPerByte = 16;

/// Numbers names in order of appearance.
class ColumnNames {
 public:
  /// Records mostly repeat one order of names, so `guess` saves hashing.
  size_t number(const std::string& name, size_t guess = 0) {
    if (guess < names_.size() && names_[guess] == name) return guess;
    const auto [entry, added] = numbers_.try_emplace(name, names_.size());
    if (added) names_.push_back(name);
    if (names_.size() > kMaxColumns) {
      throw Error(Fault::TooLarge, "The JSON records have over {} different fields", kMaxColumns);
    }
    return entry->second;
  }
  const std::vector<std::string>& names() const { return names_; }

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, size_t> numbers_;
};

class JsonCursor final : public Cursor {
 public:
  explicit JsonCursor(const Reader& reader) : reader_(reader) {
    for (const std::string& name : reader.layout().columns) columns_.number(name);
  }

  void seek(std::string_view part) override {
    position_ = part.begin();
    limit_ = part.end();
  }

  bool next() override {
    if (position_ >= limit_) return false;
    text_ = json_record_at(reader_, position_);
    position_ = json_record_after(reader_, text_.end());
    simdjson::dom::element record;
    if (const auto error = parser_.parse(text_.data(), text_.size()).get(record)) {
      reader_.fail(text_.data(), fmt::format("bad JSON: {}", simdjson::error_message(error)));
    }
    values_.clear();
    leaves_.clear();
    path_.clear();
    flatten(record, 0);
    place_leaves();
    return true;
  }

  const std::vector<std::string>& names() const { return columns_.names(); }

 private:
  struct Leaf {
    size_t column;
    size_t end;  ///< In `values_`.
  };

  void flatten(simdjson::dom::element value, size_t depth) {
    if (value.is_object()) {
      const simdjson::dom::object members = value.get_object().value_unsafe();
      for (const auto member : members) descend(member.key, member.value, depth);
    } else if (value.is_array()) {
      const simdjson::dom::array items = value.get_array().value_unsafe();
      size_t index = 0;
      for (const auto item : items) descend(std::to_string(index++), item, depth);
    } else {
      append_scalar(value);
      const size_t guess = leaves_.empty() ? 0 : leaves_.back().column + 1;
      leaves_.push_back({columns_.number(path_, guess), values_.size()});
    }
  }

  void descend(std::string_view name, simdjson::dom::element value, size_t depth) {
    const size_t parent = path_.size();
    if (depth > 0) path_ += '.';
    path_ += name;
    if (depth == kMaxJsonDepth || path_.size() > kMaxNameBytes) {
      reader_.fail(text_.data(),
                   fmt::format("a field is nested over {} deep or its name is over {} bytes",
                               kMaxJsonDepth, kMaxNameBytes));
    }
    flatten(value, depth + 1);
    path_.resize(parent);
  }

  void append_scalar(simdjson::dom::element value) {
    if (value.is_string()) {
      values_ += value.get_string().value_unsafe();
    } else if (value.is_bool()) {
      values_ += value.get_bool().value_unsafe() ? "true" : "false";
    } else if (value.is_int64()) {
      values_ += fmt::to_string(value.get_int64().value_unsafe());
    } else if (value.is_uint64()) {
      values_ += fmt::to_string(value.get_uint64().value_unsafe());
    } else if (value.is_double()) {
      values_ += fmt::to_string(value.get_double().value_unsafe());
    }
  }

  void place_leaves() {
    count_ = 0;
    for (const Leaf& leaf : leaves_) count_ = std::max(count_, leaf.column + 1);
    cells_.assign(count_, {});
    size_t begin = 0;
    for (const Leaf& leaf : leaves_) {
      if (cells_[leaf.column].data() != nullptr) {
        reader_.fail(text_.data(), fmt::format("the record has '{}' twice", names()[leaf.column]));
      }
      cells_[leaf.column] = {values_.data() + begin, leaf.end - begin};
      begin = leaf.end;
    }
  }

  const Reader& reader_;
  simdjson::dom::parser parser_;
  ColumnNames columns_;
  std::string path_;
  std::string values_;
  std::vector<Leaf> leaves_;
  const char* position_ = nullptr;
  const char* limit_ = nullptr;
};

}  // namespace

std::vector<std::string> json_columns(const Reader& reader) {
  std::vector<std::vector<std::string>> names(reader.block_count());
  std::atomic<size_t> records = 0;
  parallel_for(names.size(), [&](size_t index) {
    JsonCursor cursor(reader);
    cursor.seek(reader.block(index));
    size_t count = 0;
    while (cursor.next()) ++count;
    records += count;
    names[index] = cursor.names();
    reader.release(reader.block(index));
  });
  ColumnNames all;
  for (const auto& block : names) {
    for (const std::string& name : block) all.number(name);
  }
  if (records * all.names().size() > kMaxCellsPerByte * (reader.bytes().size() + (1 << 20))) {
    throw Error(Fault::TooLarge,
                "{} is too sparse for a table: {} records have {} different fields", reader.name(),
                records.load(), all.names().size());
  }
  return all.names();
}

std::unique_ptr<Cursor> json_cursor(const Reader& reader) {
  return std::make_unique<JsonCursor>(reader);
}

}  // namespace reconciler::table
