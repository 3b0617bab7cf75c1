#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reconciler/table/reader.hpp"

namespace reconciler::table {

/// The layout, still without columns, if `text` starts like JSON.
std::optional<Layout> recognise_json(const Reader& reader, std::string_view text);

/// The object that starts at `start`, found by its brackets alone.
std::string_view json_record_at(const Reader& reader, const char* start);

/// Given the end of a record, the start of the next one or else the end of the input.
const char* json_record_after(const Reader& reader, const char* record_end);

/// The members of a valid object as written, each from its name's quote to its value's end.
std::vector<std::string_view> json_members(std::string_view object);

/// Reads every record, to check it and to list the flattened names.
std::vector<std::string> json_columns(const Reader& reader);

std::unique_ptr<Cursor> json_cursor(const Reader& reader);

}  // namespace reconciler::table
