#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "roles/level.hpp"
#include "roles/value.hpp"

namespace reconciler::match {

/// Spells folded words of any script in ASCII. It remembers them, as ICU takes long over each.
class Romaniser {
 public:
  std::string operator()(std::string_view folded);

 private:
  std::unordered_map<std::string, std::string> known_;
};

/// Whether the first character stands for a syllable or a word, as in Chinese, Japanese and Korean.
bool is_syllabic(std::string_view text);

/// Makes a word of each Chinese or Japanese character, as those scripts have no spaces.
std::string space_ideographs(std::string text);

bool are_in_two_scripts(const Value& a, const Value& b);

/// Compares by sound, as no two transliterations agree on the spelling.
Level compare_across_scripts(const Value& a, const Value& b);

}  // namespace reconciler::match
