#include <set>

#include "reconciler/merge/key.hpp"
#include "reconciler/rdf/vocabulary.hpp"

namespace reconciler::merge {

rdf::Terms KeyScheme::usual_spellings(std::string_view text) const {
  const auto key = key_of(text);
  if (!key) return {};
  std::set<std::string> spellings = {std::string(text), *key};
  for (std::string& other : other_spellings(*key)) spellings.insert(std::move(other));
  rdf::Terms terms;
  for (const std::string& spelling : spellings) {
    terms.push_back(rdf::Term::literal(spelling));
    terms.push_back(rdf::Term::make(rdf::Term::Kind::Typed, spelling, rdf::kXsdString));
    if (!facts.takes_iris || !rdf::is_absolute_iri(spelling)) continue;
    terms.push_back(rdf::Term::iri(spelling));
    terms.push_back(
        rdf::Term::make(rdf::Term::Kind::Typed, spelling, std::string(rdf::kXsd) + "anyURI"));
  }
  return terms;
}

const std::vector<const KeyScheme*>& key_schemes() {
  static const std::vector kSchemes = {&rrn_scheme(), &kbo_scheme(), &email_scheme(),
                                       &exact_scheme(), &no_scheme()};
  return kSchemes;
}

}  // namespace reconciler::merge
