// The attributes and their defaults are those of the Darwin Core text guide.

#include "darwin_core.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "../delimited.hpp"
#include "encoding.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/table/delimiter.hpp"
#include "xml.hpp"

namespace reconciler::table {
namespace {

[[noreturn]] void refuse_description(const Zip& archive, std::string_view problem) {
  throw Error(Fault::BadInput, "{} is a Darwin Core Archive whose meta.xml {}", archive.name(),
              problem);
}

Dialect dialect_of_core(const Zip& archive, pugi::xml_node core) {
  std::string delimiter = core.attribute("fieldsTerminatedBy").as_string(",");
  if (delimiter == "\\t") delimiter = "\t";
  const std::string_view quote = core.attribute("fieldsEnclosedBy").as_string("\"");
  if (delimiter.size() != 1 || kDelimiters.find(delimiter) == std::string_view::npos) {
    refuse_description(archive, "has another delimiter than comma, tab, semicolon or pipe");
  }
  if (!quote.empty() && quote != "\"") refuse_description(archive, "has another quote than \"");
  const std::string_view line_end = core.attribute("linesTerminatedBy").value();
  return {delimiter[0], line_end == "\\r" ? '\r' : '\n', !quote.empty()};
}

void read_terms(const Zip& archive, pugi::xml_node core, DarwinCore& table) {
  std::vector<std::string_view> defaulted;
  for (const pugi::xml_node node : core) {
    const bool is_id = is_named(node, "id");
    if (!is_id && !is_named(node, "field")) continue;
    std::string_view term = node.attribute("term").value();
    term.remove_prefix(term.find_last_of("/#:") + 1);
    if (*node.attribute("default").value() != '\0') defaulted.push_back(term);
    if (node.attribute("index").empty()) continue;
    const size_t column = node.attribute("index").as_ullong();
    if (column >= kMaxColumns) refuse_description(archive, "has too high an index");
    if (!is_id || !table.names.contains(column)) table.names[column] = is_id ? "id" : term;
  }
  if (defaulted.empty()) return;
  table.warnings.push_back(fmt::format("The defaults that meta.xml gives for {} are not filled in",
                                       fmt::join(defaulted, ", ")));
}

}  // namespace

std::optional<DarwinCore> DarwinCore::of(const Zip& archive) {
  const std::vector<std::string> files = archive.files();
  const auto meta = std::ranges::find_if(files, [](const std::string& name) {
    return name == "meta.xml" || name.ends_with("/meta.xml");
  });
  if (meta == files.end()) return std::nullopt;
  pugi::xml_document document;
  const pugi::xml_node root = load_xml(archive, *meta, document);
  if (!is_named(root, "archive")) return std::nullopt;
  const pugi::xml_node core = child_named(root, "core");
  const pugi::xml_node location = child_named(child_named(core, "files"), "location");
  if (!location) refuse_description(archive, "names no core file");
  if (location.next_sibling(location.name())) {
    refuse_description(archive, "splits the core over several files; choose one with sheet");
  }
  DarwinCore table{
      .file = std::filesystem::path(*meta).replace_filename(trimmed(location.text().get())),
      .encoding = core.attribute("encoding").as_string("UTF-8"),
      .dialect = dialect_of_core(archive, core),
      .header_lines = core.attribute("ignoreHeaderLines").as_uint()};
  read_terms(archive, core, table);
  if (child_named(root, "extension")) {
    table.warnings.push_back(
        fmt::format("Only the core, {}, was read, and no extension", table.file));
  }
  return table;
}

void DarwinCore::write_with_header(std::string_view text, const Sink& sink) const {
  text = without_byte_order_mark(text);
  const Splitter::Row first = Splitter(text, dialect).split(text.begin(), {});
  const size_t width = std::max(first.width, names.empty() ? 1 : names.rbegin()->first + 1);
  std::string header;
  for (size_t column = 0; column < std::min(width, kMaxColumns + 1); ++column) {
    if (column > 0) header += dialect.delimiter;
    header += names.contains(column) ? names.at(column) : numbered_column(column);
  }
  header +=
      std::string_view(first.end, first.next) == "\r\n" ? "\r\n" : std::string{dialect.newline};
  for (size_t line = 0; line < header_lines && !text.empty(); ++line) {
    text.remove_prefix(std::min(text.find(dialect.newline), text.size() - 1) + 1);
  }
  sink(header);
  sink(text);
}

}  // namespace reconciler::table
