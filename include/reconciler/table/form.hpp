#pragma once

#include <filesystem>
#include <string>

#include "reconciler/table/reader.hpp"

/// Gives results the form of file in which they are wanted.
namespace reconciler::table {

enum class Form { AsItCame, Text, Gzip, Workbook };

/// By the name's ending. Standard output, "-", is `AsItCame` unless it is a terminal.
/// Throws `WrongCall` for a form that is not written.
Form form_of(const std::filesystem::path& output);

/// Throws `WrongCall` if `output` is the file `input`, and a result would not hold all that it
/// does.
void refuse_replacing_part(const Origin& origin, const std::filesystem::path& input,
                           const std::filesystem::path& output);

/// Of the file that `write_back` makes, such as "xlsx".
std::string extension_of(const Reader& reader, Form form);

/// Writes `rows`, the reader's text with rows left out or columns added, as the table came: in its
/// own encoding, or as a workbook with its types. An archive is not put back around it.
void write_back(const Reader& reader, Form form, const Producer& rows, const Sink& sink);

/// Writes text of our own making. Only CSV with a header, from `append_cell`, can be a workbook.
/// Throws `TooLarge`, before it writes anything, for more than a sheet can hold.
void write_made(Form form, const Producer& text, const Sink& sink);

}  // namespace reconciler::table
