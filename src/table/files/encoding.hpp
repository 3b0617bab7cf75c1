#pragma once

#include <string>
#include <string_view>

#include "reconciler/table/source.hpp"

namespace reconciler::table {

/// The standard name of an encoding. Throws `WrongCall` for one that is unknown.
std::string parse_encoding(const std::string& name);

/// The encoding that a byte order mark announces, or nothing.
std::string marked_encoding(std::string_view bytes);

/// The form of Unicode that ICU finds in `sample`; other text is taken for windows-1252.
std::string detect_encoding(std::string_view sample);

/// Throws `BadInput`, naming `name` and the line, for bytes that are not in the encoding `from`.
void transcode(const Producer& produce, const std::string& from, const std::string& to,
               std::string_view name, const Sink& sink);

std::string_view without_byte_order_mark(std::string_view utf8);

}  // namespace reconciler::table
