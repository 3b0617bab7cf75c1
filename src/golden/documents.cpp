#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "reconciler/golden/master.hpp"
#include "reconciler/table/writing.hpp"

namespace reconciler::golden {
namespace {

using Document = nlohmann::ordered_json;

constexpr size_t kUsualDocument = 512;

/// A value in a source document, and the keys that lead to it. An array's are numbers.
struct Leaf {
  std::vector<Document> path;
  Document value;
};
using Leaves = std::map<std::string, Leaf, std::less<>>;

/// Names each leaf as the table reader names its column.
void collect_leaves(const Document& node, const std::string& name, std::vector<Document>& path,
                    Leaves& leaves) {
  if (!node.is_structured()) {
    leaves.insert({name, {path, node}});
    return;
  }
  size_t index = 0;
  for (const auto& item : node.items()) {
    path.push_back(node.is_array() ? Document(index++) : Document(item.key()));
    collect_leaves(item.value(), path.size() == 1 ? item.key() : name + "." + item.key(), path,
                   leaves);
    path.pop_back();
  }
}

/// The place for a value, or null if sources disagree on the shape and it is taken.
Document* place_at(Document& root, const std::vector<Document>& path) {
  Document* node = &root;
  for (const Document& key : path) {
    if (!node->is_null() && (key.is_string() ? !node->is_object() : !node->is_array()))
      return nullptr;
    node = key.is_string() ? &(*node)[key.get<std::string>()] : &(*node)[key.get<size_t>()];
  }
  return node->is_null() ? node : nullptr;
}

void append_member(std::string& object, std::string_view name, std::string_view value) {
  if (object.size() > 1) object += ',';
  table::append_json_string(object, name);
  object += ':';
  table::append_json_string(object, value);
}

class MasterDocument {
 public:
  explicit MasterDocument(const match::Records& records) : records_(records) {}

  void add(const MasterField& field) {
    const std::string& name = records_.columns()[field.column];
    const Leaf* leaf = leaf_of(field.values[0].origins[0], name);
    Document value = Document::array();
    for (const MasterValue& chosen : field.values) value.push_back(typed(field, chosen));
    Document* place = leaf ? place_at(root_, leaf->path) : nullptr;
    if (place == nullptr) place = place_at(root_, {Document(name)});
    if (place == nullptr) place = &root_[name + ".value"];
    *place = field.selector == select::Selector::Distinct ? value : value[0];
  }

  std::string text() const {
    return root_.dump(-1, ' ', false, Document::error_handler_t::replace);
  }

 private:
  Document typed(const MasterField& field, const MasterValue& chosen) {
    if (field.selector == select::Selector::Average) {
      Document mean = Document::parse(chosen.text, nullptr, false);
      if (mean.is_number()) return mean;
    }
    const Leaf* leaf = leaf_of(chosen.origins[0], records_.columns()[field.column]);
    return leaf && !leaf->value.is_string() ? leaf->value : Document(chosen.text);
  }

  const Leaf* leaf_of(uint32_t row, const std::string& name) {
    const auto document = records_.document(row);
    if (!document) return nullptr;
    const auto [entry, added] = leaves_.try_emplace(row);
    std::vector<Document> path;
    if (added) collect_leaves(Document::parse(*document, nullptr, false), "", path, entry->second);
    const auto leaf = entry->second.find(name);
    return leaf == entry->second.end() ? nullptr : &leaf->second;
  }

  const match::Records& records_;
  std::map<uint32_t, Leaves> leaves_;
  Document root_ = Document::object();
};

}  // namespace

std::string master_json(const match::Records& records, const Master& master) {
  const auto is_plain = [&](const MasterField& field) {
    return field.values.empty() || (field.selector != select::Selector::Distinct &&
                                    field.selector != select::Selector::Average &&
                                    !records.document(field.values[0].origins[0]));
  };
  if (std::ranges::all_of(master.fields, is_plain)) {
    std::string json = "{";
    json.reserve(kUsualDocument);
    for (const MasterField& field : master.fields) {
      if (!field.values.empty())
        append_member(json, records.columns()[field.column], field.values[0].text);
    }
    json += '}';
    return json;
  }
  MasterDocument document(records);
  for (const MasterField& field : master.fields) {
    if (!field.values.empty()) document.add(field);
  }
  return document.text();
}

std::string source_json(const match::Records& records, uint32_t row) {
  std::string json;
  json.reserve(kUsualDocument);
  if (const auto document = records.document(row)) {
    // A line end can only be white space, as strings hold theirs escaped.
    std::ranges::copy_if(*document, std::back_inserter(json),
                         [](char c) { return c != '\n' && c != '\r'; });
    return json;
  }
  json = "{";
  for (const uint32_t column : records.columns_of(row)) {
    append_member(json, records.columns()[column], records.cell(row, column));
  }
  json += '}';
  return json;
}

}  // namespace reconciler::golden
