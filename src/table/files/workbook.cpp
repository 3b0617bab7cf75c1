// Finds the parts of an .xlsx file: its sheets, their texts and their styles.

#include "workbook.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <optional>

#include "reconciler/base/error.hpp"
#include "reconciler/base/parallel.hpp"
#include "reconciler/table/columns.hpp"
#include "sheet.hpp"
#include "xml.hpp"

namespace reconciler::table {
namespace {

/// The files of the archive that one part refers to.
class Relations {
 public:
  Relations(const Zip& archive, const std::filesystem::path& part) {
    const std::filesystem::path folder = part.parent_path();
    pugi::xml_document document;
    const std::string list = folder / "_rels" / (part.filename().string() + ".rels");
    for (const pugi::xml_node relation : load_xml(archive, list, document)) {
      const std::filesystem::path target = folder / relation.attribute("Target").value();
      const std::string_view type = relation.attribute("Type").value();
      by_id_[relation.attribute("Id").value()] = {std::string(type.substr(type.rfind('/') + 1)),
                                                  target.lexically_normal().relative_path()};
    }
  }

  /// Empty if there is none.
  std::string file_of_type(std::string_view type) const {
    for (const auto& [id, relation] : by_id_) {
      if (relation.type == type) return relation.file;
    }
    return {};
  }
  /// Empty unless it is a sheet of cells.
  std::string worksheet(const std::string& id) const {
    const auto found = by_id_.find(id);
    return found != by_id_.end() && found->second.type == "worksheet" ? found->second.file : "";
  }

 private:
  struct Relation {
    std::string type, file;
  };
  std::map<std::string, Relation> by_id_;
};

struct SheetEntry {
  std::string name, file;
  bool is_shown;
};

std::vector<SheetEntry> list_sheets(pugi::xml_node workbook, const Relations& relations) {
  std::vector<SheetEntry> sheets;
  for (const pugi::xml_node sheet : child_named(workbook, "sheets")) {
    const pugi::xml_attribute id = sheet.find_attribute(
        [](pugi::xml_attribute one) { return local_name(one.name()) == "id"; });
    const std::string file = relations.worksheet(id.value());
    const std::string_view state = sheet.attribute("state").as_string("visible");
    if (!file.empty())
      sheets.push_back({sheet.attribute("name").value(), file, state == "visible"});
  }
  return sheets;
}

Epoch epoch_of(pugi::xml_node workbook) {
  const pugi::xml_node properties = child_named(workbook, "workbookPr");
  if (properties.attribute("date1904").as_bool()) return Epoch::Year1904;
  const std::string_view program =
      child_named(workbook, "fileVersion").attribute("appName").value();
  return program == "Calc" ? Epoch::LibreOffice : Epoch::Excel;
}

std::vector<NumberFormat> read_formats(const Zip& archive, const std::string& file, Epoch epoch) {
  constexpr size_t kLongestCode = 255, kMostStyles = 1 << 16;  // Excel allows no more.
  pugi::xml_document document;
  const pugi::xml_node styles = file.empty() ? document : load_xml(archive, file, document);
  std::map<unsigned, std::string_view> codes;
  for (const pugi::xml_node format : child_named(styles, "numFmts")) {
    codes[format.attribute("numFmtId").as_uint()] = format.attribute("formatCode").value();
  }
  std::vector<NumberFormat> formats;
  for (const pugi::xml_node style : child_named(styles, "cellXfs")) {
    if (formats.size() == kMostStyles) {
      throw Error(Fault::TooLarge, "{} has over {} styles", archive.name(), kMostStyles);
    }
    const unsigned number = style.attribute("numFmtId").as_uint();
    const std::string code(codes[number].substr(0, kLongestCode));
    formats.emplace_back(NumberStyle{code.empty() ? number : 0, code}, epoch);
  }
  if (formats.empty()) formats.emplace_back();
  return formats;
}

/// Those to try, in order.
std::vector<SheetEntry> choose_sheets(std::vector<SheetEntry> sheets, const std::string& wanted,
                                      const Origin& origin, std::string_view name) {
  constexpr size_t kMostTried = 8;  // Each may take as long as the limit on its size allows.
  if (wanted.empty()) {
    std::erase_if(sheets, [](const SheetEntry& sheet) { return !sheet.is_shown; });
    sheets.resize(std::min(sheets.size(), kMostTried));
    return sheets;
  }
  if (const auto found = find_column(origin.sheets, wanted)) return {sheets[*found]};
  throw Error(Fault::BadInput, "{} has no sheet '{}'. The sheets are: {}", name, wanted,
              fmt::join(origin.sheets, ", "));
}

InputFile inflated(const Zip& archive, const std::string& file) {
  return {archive.name(), [&](const Sink& sink) { archive.inflate(file, sink); }};
}

}  // namespace

bool is_office_document(const Zip& archive) { return archive.has("[Content_Types].xml"); }

void write_workbook_as_csv(const Zip& archive, const ReadOptions& options, Origin& origin,
                           const Sink& sink) {
  const std::string main_part = Relations(archive, "").file_of_type("officeDocument");
  pugi::xml_document document;
  if (main_part.ends_with(".xml")) load_xml(archive, main_part, document);
  const pugi::xml_node workbook = child_named(document, "workbook");
  if (!workbook) {
    throw Error(Fault::BadInput,
                "{} is an Office file, but no .xlsx; save the table as .xlsx or CSV",
                archive.name());
  }
  const Relations relations(archive, main_part);
  const std::vector<SheetEntry> sheets = list_sheets(workbook, relations);
  for (const SheetEntry& sheet : sheets) origin.sheets.push_back(sheet.name);
  SheetContext context{
      .formats = read_formats(archive, relations.file_of_type("styles"), epoch_of(workbook)),
      .most_bytes = options.most_inflated_bytes};
  std::string unread_strings = relations.file_of_type("sharedStrings");
  const auto read_strings = [&] {
    if (unread_strings.empty()) return;
    context.strings = {inflated(archive.reopened(), std::exchange(unread_strings, {})),
                       archive.name()};
  };

  std::unique_ptr<Sheet> best;
  for (const SheetEntry& entry : choose_sheets(sheets, options.sheet, origin, archive.name())) {
    context.name = fmt::format("{}, sheet '{}'", archive.name(), entry.name);
    std::optional<InputFile> xml;
    const Producer inflate = [&](const Sink& spool) { archive.inflate(entry.file, spool); };
    parallel_for(2, [&](size_t task) {
      if (task == 0) xml.emplace(context.name, inflate);
      if (task == 1) read_strings();
    });
    auto sheet = std::make_unique<Sheet>(*xml, context);
    if (best && sheet->width() <= best->width()) continue;
    best = std::move(sheet);
    origin.sheet = entry.name;
    origin.styles = best->styles();
    if (best->width() > 1) break;  // A single column before a table holds notes.
  }
  if (best) best->write_csv(limited(sink, options.most_inflated_bytes, archive.name()));
  if (sheets.size() < 2 || !options.sheet.empty()) return;
  origin.warnings.push_back(
      fmt::format("Only the sheet '{}' was read; set sheet to choose among: {}", origin.sheet,
                  fmt::join(origin.sheets, ", ")));
}

}  // namespace reconciler::table
