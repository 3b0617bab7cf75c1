#include "results.hpp"

#include <simdjson.h>

#include <algorithm>
#include <pugixml.hpp>

namespace reconciler::store {
namespace {

using Kind = rdf::Term::Kind;

struct Binding {
  std::string_view variable;
  std::string_view type;
  std::string_view value;
  std::string_view language;
  std::string_view datatype;
};

class RowBuilder {
 public:
  explicit RowBuilder(const Variables& variables) : variables_(variables) {}

  void start_row() { rows_.cells.resize(rows_.cells.size() + rows_.width); }
  Rows finish() { return std::move(rows_); }

  void bind(const Binding& binding) {
    const auto variable = std::find(variables_.begin(), variables_.end(), binding.variable);
    if (variable != variables_.end())
      rows_.cells.end()[variable - variables_.end()] = term_of(binding);
  }

 private:
  const rdf::Term& term_of(const Binding& binding) {
    if (binding.type == "uri" || binding.type == "bnode") {
      const bool blank = binding.type == "bnode" || binding.value.starts_with(kNodeIdScheme);
      return terms_.make(blank ? Kind::Blank : Kind::Iri, binding.value);
    }
    if (!binding.language.empty())
      return terms_.make(Kind::Tagged, binding.value, binding.language);
    if (!binding.datatype.empty()) return terms_.make(Kind::Typed, binding.value, binding.datatype);
    return terms_.make(Kind::Plain, binding.value);
  }

  const Variables& variables_;
  rdf::TermCache terms_;
  Rows rows_{variables_.size()};
};

bool parse_xml(std::string& body, RowBuilder& builder) {
  // Virtuoso sends raw carriage returns and `&#1;`, so line ends must not be normalised.
  constexpr unsigned kKeepText =
      pugi::parse_escapes | pugi::parse_cdata | pugi::parse_ws_pcdata_single;
  pugi::xml_document document;
  if (!document.load_buffer_inplace(body.data(), body.size(), kKeepText, pugi::encoding_utf8)) {
    return false;
  }
  const pugi::xml_node results = document.child("sparql").child("results");
  for (const pugi::xml_node result : results.children("result")) {
    builder.start_row();
    for (const pugi::xml_node binding : result.children("binding")) {
      const pugi::xml_node term = binding.first_child();
      builder.bind({binding.attribute("name").value(), term.name(), term.child_value(),
                    term.attribute("xml:lang").value(), term.attribute("datatype").value()});
    }
  }
  return !results.empty();
}

bool parse_json(const std::string& body, RowBuilder& builder) {
  try {
    simdjson::dom::parser parser;
    for (const simdjson::dom::object result : parser.parse(body)["results"]["bindings"]) {
      builder.start_row();
      for (const auto [variable, term] : result) {
        Binding binding{variable};
        for (const auto [key, value] : simdjson::dom::object(term)) {
          if (key == "type") binding.type = value;
          if (key == "value") binding.value = value;
          if (key == "xml:lang") binding.language = value;
          if (key == "datatype") binding.datatype = value;
        }
        builder.bind(binding);
      }
    }
    return true;
  } catch (const simdjson::simdjson_error&) {
    return false;
  }
}

}  // namespace

std::optional<Rows> parse_results(std::string& body, std::string_view content_type,
                                  const Variables& variables) {
  RowBuilder builder(variables);
  const bool is_json = content_type.find("json") != std::string_view::npos;
  if (!(is_json ? parse_json(body, builder) : parse_xml(body, builder))) return std::nullopt;
  return builder.finish();
}

rdf::Term resource_named(std::string_view text) {
  return text.starts_with(kNodeIdScheme) ? rdf::Term::blank(text) : rdf::Term::iri(text);
}

}  // namespace reconciler::store
