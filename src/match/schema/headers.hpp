#pragma once

#include <string_view>

#include "roles/traits.hpp"

namespace reconciler::match {

/// Whom a column is about.
enum class Owner {
  Subject,    ///< The record itself.
  Associate,  ///< A contact, an author or an owner, who is the subject if nobody else is named.
  Relative,
  Parent,  ///< A father or a mother.
};

/// What a column's header says.
class Header {
 public:
  explicit Header(std::string_view header);

  bool suggests(const RoleTraits& role) const;
  Owner owner() const;
  /// Whether it describes another column, as "phone type" does.
  bool is_qualifier() const;
  /// Whether it names a kind of thing, as "site name" does.
  bool names_a_thing() const;
  bool names_a_person() const;
  /// Whether it is for Mr and Mrs, or for Jr and Sr.
  bool names_an_affix() const;
  bool is_one_of(std::string_view list) const;
  bool ends_with(std::string_view letters) const { return letters_.ends_with(letters); }

 private:
  bool has_word_of(std::string_view list) const;

  std::string words_;
  std::string letters_;
};

}  // namespace reconciler::match
