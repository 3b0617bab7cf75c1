#pragma once

#include <array>

#include "hash_index.hpp"
#include "word_list.hpp"

/// A forgiving search over numbered records. It keeps hashes, and so finds only candidates.
namespace reconciler::service::search {

/// What some cells can be found by. Each thread may gather its own.
class Findable {
 public:
  void add(std::string_view field, std::string_view cell, uint32_t record);

  std::vector<HashIndex::Entry> terms;
  std::vector<HashIndex::Entry> numbers;
  std::vector<WordList::Entry> words;

 private:
  void add_word(std::string_view word, uint32_t term, uint32_t record);

  /// The term of a word and how often it has come, to spare most repeats of common ones.
  std::array<std::pair<uint32_t, uint32_t>, 4096> recent_{};
};

/// Nothing is ever removed. Safe to share between threads.
struct TextIndex {
  /// Quick, but `sort` must follow before any other call.
  void append(const Findable& findable);
  void sort();
  void insert(const Findable& findable);

  HashIndex terms;    ///< `value_term` of each cell, and `word_term` of each of its words.
  HashIndex numbers;  ///< `number_term` of each cell that is a long number.
  WordList words;     ///< Those that have no digit.
};

// Texts are as `text::fold_words` gives them.
uint32_t value_term(std::string_view field, std::string_view folded);
uint32_t word_term(std::string_view word);
std::vector<std::string_view> words_in(std::string_view folded);
/// "vandenberg" for "van den berg"; empty for a cell that starts with no such short word.
std::string written_as_one(std::string_view folded);
bool has_digit(std::string_view word);

/// The digits of a phone or another long number, less leading zeros; or empty.
std::string digits_of_number(std::string_view text);
/// The same for a number with and without its country's or area's code.
uint32_t number_term(std::string_view digits);

}  // namespace reconciler::service::search
