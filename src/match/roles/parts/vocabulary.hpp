#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "roles/traits.hpp"

namespace reconciler::match {

/// The name of a thing, or free text: folded words with abbreviations written out, a model code as
/// one word, and the signs of "-500", "1.5" and "C++".
std::string tidy_wording(std::string_view cell, const Reading& reading = {});

/// The same, but it keeps the parts that commas set off.
std::string tidy_name(std::string_view cell, const Reading& reading);

/// The words of such a text, yet without their weights.
std::vector<Word> words_of(std::string_view tidied);

/// The set that a word of kind `kChoice` is one of.
std::string_view set_of_choice(std::string_view word);

/// Whether it is a legal form, or a word such as "hospital" that no person is called.
bool is_corporate_word(std::string_view word);

/// A country or a line of business, by which the firms of one group are told apart.
bool marks_an_affiliate(std::string_view word);

/// A word that says what kind of body a name stands for: "university", "center", "press".
bool is_kind_of_body(std::string_view word);

/// One of those that a word in front makes another body: "State University", "General Hospital".
bool is_changed_by_adjective(std::string_view word);

}  // namespace reconciler::match
