#include "xml.hpp"

#include "reconciler/base/error.hpp"

namespace reconciler::table {
namespace {

/// A tree takes several times the memory of its text.
constexpr size_t kMostTreeBytes = size_t{32} << 20;

/// Where the name of the first element `name` stands, after any prefix.
size_t find_tag(std::string_view xml, std::string_view name) {
  size_t at = xml.find(name, 1);
  while (at != xml.npos && xml[at - 1] != '<' && xml[at - 1] != ':') at = xml.find(name, at + 1);
  return at;
}

}  // namespace

pugi::xml_node load_xml(const Zip& archive, const std::string& file, pugi::xml_document& document) {
  std::string xml;
  const std::string name = fmt::format("{} ({})", archive.name(), file);
  archive.inflate(file, limited([&](std::string_view part) { xml += part; }, kMostTreeBytes, name));
  parse_xml(xml, name, document);
  return document.document_element();
}

std::vector<std::string_view> cut_xml(std::string_view xml, std::string_view parent,
                                      std::string_view child, std::string_view name) {
  constexpr size_t kRunBytes = size_t{1} << 17;
  const auto fail = [&] { return Error(Fault::BadInput, "{} has no whole <{}>", name, parent); };
  const size_t at = find_tag(xml, parent), open = xml.rfind('<', at), close = xml.find('>', at);
  if (open == xml.npos || close == xml.npos) throw fail();
  if (xml[close - 1] == '/') return {};
  const std::string_view prefix = xml.substr(open + 1, at - open - 1);
  xml.remove_prefix(close + 1);
  const size_t end = xml.rfind(fmt::format("</{}{}", prefix, parent));
  if (end == xml.npos) throw fail();
  const std::string child_start = fmt::format("<{}{}", prefix, child);
  std::vector<std::string_view> runs;
  for (xml = xml.substr(0, end); !xml.empty(); xml.remove_prefix(runs.back().size())) {
    runs.push_back(xml.substr(0, xml.find(child_start, kRunBytes)));
    if (runs.back().size() <= kMostTreeBytes) continue;
    throw Error(Fault::TooLarge, "{} has a <{}> of over {} MB", name, child, kMostTreeBytes >> 20);
  }
  return runs;
}

void parse_xml(std::string_view xml, std::string_view name, pugi::xml_document& document) {
  constexpr unsigned kOptions = pugi::parse_default | pugi::parse_fragment |
                                pugi::parse_ws_pcdata_single | pugi::parse_embed_pcdata;
  const pugi::xml_parse_result result = document.load_buffer(xml.data(), xml.size(), kOptions);
  if (!result) throw Error(Fault::BadInput, "{} has bad XML: {}", name, result.description());
}

pugi::xml_node child_named(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node child) { return is_named(child, name); });
}

}  // namespace reconciler::table
