#pragma once

#include <span>

#include "graphs.hpp"

namespace reconciler::store {

/// Writes the lists of terms in one query, in the form that its store takes least time over.
///
/// Virtuoso spends more on compiling a query than on running it. So it gets a few terms as
/// parameters, which lets it keep the compiled query, and a long list only once.
class TermLists {
 public:
  explicit TermLists(bool for_virtuoso = false) : for_virtuoso_(for_virtuoso) {}

  /// `pattern`, with `variable` limited to these terms. Its triples are looked up in the order in
  /// which they are written, so the first must have that variable.
  std::string leading(std::string_view variable, std::span<const rdf::Term> terms,
                      std::string_view pattern);
  /// Binds ?s, ?p, ?o and ?g to the quads that have one of these as their subject or object.
  std::string mentioning(std::span<const rdf::Term> resources, const AnyGraph& in);
  /// The same for the ?it of each solution of a subquery.
  static std::string mentioning_each(std::string_view subquery, const AnyGraph& in);
  bool takes_as_parameters(std::span<const rdf::Term> terms) const;

  /// The query that holds the patterns written so far.
  Request request_for(std::string_view query) const;

 private:
  enum class Form { Standard, Parameters, Subquery };

  Form choose_form(std::span<const rdf::Term> terms);
  std::string as_parameters(std::span<const rdf::Term> terms);

  bool for_virtuoso_;
  bool fixes_order_ = false;
  rdf::Terms parameters_;
};

}  // namespace reconciler::store
