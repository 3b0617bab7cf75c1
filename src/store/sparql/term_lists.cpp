#include "term_lists.hpp"

#include <fmt/ranges.h>

#include <cctype>
#include <chrono>

#include "reconciler/rdf/vocabulary.hpp"
#include "syntax.hpp"

namespace reconciler::store {
namespace {

constexpr size_t kMostParameters = 32;

bool is_spelt_iri(const rdf::Term& term) { return term.is_iri() && is_writable(term); }

/// Virtuoso reads a parameter as Turtle, after trying it as a regular expression.
bool suits_as_parameter(const rdf::Term& term) {
  const auto is_plain = [](unsigned char byte) {
    return (byte < 0x80 && std::isalnum(byte) != 0) ||
           std::string_view(":/#-_.@").find(byte) != std::string_view::npos;
  };
  const bool is_text =
      term.kind() == rdf::Term::Kind::Plain || term.annotation() == rdf::kXsdString;
  return (term.is_iri() ? rdf::is_absolute_iri(term.value()) : is_text) &&
         std::ranges::all_of(term.value(), is_plain);
}

std::string as_subquery(std::string_view variable, std::span<const rdf::Term> terms) {
  return fmt::format("{{ SELECT DISTINCT {} WHERE {} }}", variable,
                     restricted(variable, terms, ""));
}

}  // namespace

std::string TermLists::leading(std::string_view variable, std::span<const rdf::Term> terms,
                               std::string_view pattern) {
  switch (choose_form(terms)) {
    case Form::Parameters:
      return fmt::format("{{ {} FILTER({} IN ({})) }}", pattern, variable, as_parameters(terms));
    case Form::Subquery:
      return fmt::format("{{ {} {} }}", as_subquery(variable, terms), pattern);
    default:
      return restricted(variable, terms, pattern);
  }
}

std::string TermLists::mentioning(std::span<const rdf::Term> resources, const AnyGraph& in) {
  if (choose_form(resources) != Form::Subquery) {
    const std::string quad = in("?g", "?s ?p ?o");
    return leading("?s", resources, quad) + " UNION " + leading("?o", resources, quad);
  }
  return mentioning_each(as_subquery("?it", resources), in);
}

std::string TermLists::mentioning_each(std::string_view subquery, const AnyGraph& in) {
  return fmt::format(
      "{{ {} {{ SELECT * WHERE {{ {{ {}BIND(?it AS ?s) }} UNION {{ {}BIND(?it AS ?o) }} }} }} }}",
      subquery, in("?g", "?it ?p ?o"), in("?g", "?s ?p ?it"));
}

bool TermLists::takes_as_parameters(std::span<const rdf::Term> terms) const {
  return for_virtuoso_ && terms.size() <= kMostParameters &&
         std::ranges::all_of(terms, suits_as_parameter);
}

Request TermLists::request_for(std::string_view query) const {
  Request request;
  // It keeps a plan for as long as the text is the same, also one that suited an emptier store.
  if (!parameters_.empty()) {
    request.text = fmt::format(
        "# {}\n", std::chrono::steady_clock::now().time_since_epoch() / std::chrono::minutes(1));
  }
  // Left to itself, it may scan the whole store for terms that it cannot see while compiling.
  if (fixes_order_) request.text += R"(DEFINE sql:select-option "order, loop" )";
  request.text += query;
  for (const rdf::Term& term : parameters_)
    request.parameters.emplace_back(fmt::format("?t{}", request.parameters.size()), sparql(term));
  return request;
}

TermLists::Form TermLists::choose_form(std::span<const rdf::Term> terms) {
  const bool is_long = for_virtuoso_ && terms.size() > kMostParameters;
  const Form form = takes_as_parameters(terms)                            ? Form::Parameters
                    : is_long && std::ranges::all_of(terms, is_spelt_iri) ? Form::Subquery
                                                                          : Form::Standard;
  fixes_order_ |= form != Form::Standard;
  return form;
}

std::string TermLists::as_parameters(std::span<const rdf::Term> terms) {
  std::vector<std::string> names;
  for (const rdf::Term& term : terms) {
    const auto number = std::ranges::find(parameters_, term) - parameters_.begin();
    if (number == std::ssize(parameters_)) parameters_.push_back(term);
    names.push_back(fmt::format("?::t{}", number));
  }
  return fmt::to_string(fmt::join(names, ", "));
}

}  // namespace reconciler::store
