#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reconciler/rdf/term.hpp"

namespace reconciler::merge {

/// One kind of key: which texts spell the same, and which can be trusted.
class KeyScheme {
 public:
  struct Facts {
    std::string name;  ///< As `key_check` gives it.
    std::string noun;
    std::string placeholder;  ///< What is wrong with a text that spells no key.
    bool takes_iris = false;
  };

  explicit KeyScheme(Facts its) : facts(std::move(its)) {}
  virtual ~KeyScheme() = default;

  /// The key that a text spells, or nothing for a placeholder.
  virtual std::optional<std::string> key_of(std::string_view text) const = 0;
  virtual bool is_valid(std::string_view /*key*/) const { return true; }
  /// Whether an invalid key is so like a valid one that those who agree in all else may merge on
  /// it.
  virtual bool looks_mistyped(std::string_view /*key*/) const { return false; }

  bool may_spell_key(const rdf::Term& term) const {
    return term.is_literal() || (facts.takes_iris && term.is_iri());
  }
  /// The terms that a store is asked for to find the key in `text`, each once.
  rdf::Terms usual_spellings(std::string_view text) const;

  const Facts facts;

 private:
  /// The usual ones, beside the key itself.
  virtual std::vector<std::string> other_spellings(const std::string& /*key*/) const { return {}; }
};

const KeyScheme& rrn_scheme();
const KeyScheme& kbo_scheme();
const KeyScheme& email_scheme();
const KeyScheme& exact_scheme();
const KeyScheme& no_scheme();
const std::vector<const KeyScheme*>& key_schemes();

/// Whether this is eleven digits: a birth date, a serial, and two that check the rest.
bool is_rrn(std::string_view key);
/// Whether this is a BIS number: the national number of somebody who is not yet in the register.
bool is_bis(std::string_view key);

}  // namespace reconciler::merge
