#pragma once

#include <string>
#include <string_view>

#include "roles/traits.hpp"

namespace reconciler::match {

/// A name without titles, or the piece of a full name that `reading` asks for.
std::string tidy_personal_name(std::string_view cell, const Reading& reading);

/// A family name without "van der" and the like, unless that is all of it.
std::string_view without_particles(std::string_view family);

/// The share of a column's values that start or end with a given name that we know.
double share_of_given_names(const ValueSample& sample);

/// Whether it has the length of a person's name, and no number or word of a firm's.
bool could_name_a_person(std::string_view cell);

bool has_several_words(std::string_view cell);

/// With nicknames and initials.
Level compare_given_names(const Value& a, const Value& b, const Nicknames& nicknames);

}  // namespace reconciler::match
