#pragma once

#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "packing.hpp"

/// XML in archives. Names are compared without their prefix, which each writer chooses for itself.
namespace reconciler::table {

/// Parses a small file, and returns its root.
pugi::xml_node load_xml(const Zip& archive, const std::string& file, pugi::xml_document& document);

/// Cuts what is in the element `parent` into runs of whole `child` elements, so that threads can
/// parse them apart, and memory holds the tree of only a few. `name` is for messages.
std::vector<std::string_view> cut_xml(std::string_view xml, std::string_view parent,
                                      std::string_view child, std::string_view name);
void parse_xml(std::string_view xml, std::string_view name, pugi::xml_document& document);

inline std::string_view local_name(std::string_view name) {
  return name.substr(name.find(':') + 1);
}
inline bool is_named(pugi::xml_node node, std::string_view name) {
  return local_name(node.name()) == name;
}
/// Null if there is none.
pugi::xml_node child_named(pugi::xml_node parent, std::string_view name);

}  // namespace reconciler::table
