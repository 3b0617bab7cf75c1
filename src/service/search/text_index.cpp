#include "text_index.hpp"

#include <algorithm>
#include <utility>

#include "reconciler/text/fold.hpp"

namespace reconciler::service::search {
namespace {

/// The digits of a phone number that remain without any code in front.
constexpr size_t kSubscriberDigits = 7;
constexpr size_t kLongestParticle = 3;

bool is_digit(char character) { return character >= '0' && character <= '9'; }

}  // namespace

void Findable::add(std::string_view field, std::string_view cell, uint32_t record) {
  const std::string folded = text::fold_words(cell);
  if (folded.empty()) return;
  terms.push_back({value_term(field, folded), record});
  std::vector<std::string_view> all = words_in(folded);
  const std::string joined = written_as_one(folded);
  if (!joined.empty()) all.push_back(joined);
  for (const std::string_view word : all) {
    const uint32_t term = word_term(word);
    terms.push_back({term, record});
    if (!has_digit(word)) add_word(word, term, record);
  }
  const std::string digits = digits_of_number(cell);
  if (!digits.empty()) numbers.push_back({number_term(digits), record});
}

void Findable::add_word(std::string_view word, uint32_t term, uint32_t record) {
  auto& [recent_term, count] = recent_[term % recent_.size()];
  count = std::exchange(recent_term, term) == term && word.size() < WordList::kKeptBytes ? count + 1
                                                                                         : 1;
  if (count > WordList::kRareUpTo + 1) return;
  words.emplace_back(word, count > WordList::kRareUpTo ? WordList::kCommon : record);
}

void TextIndex::append(const Findable& findable) {
  terms.append(findable.terms);
  numbers.append(findable.numbers);
  words.append(findable.words);
}

void TextIndex::sort() {
  terms.sort();
  numbers.sort();
  words.sort();
}

void TextIndex::insert(const Findable& findable) {
  terms.insert(findable.terms);
  numbers.insert(findable.numbers);
  words.insert(findable.words);
}

uint32_t word_term(std::string_view word) { return std::hash<std::string_view>()(word); }

uint32_t value_term(std::string_view field, std::string_view folded) {
  return word_term(field) * 31 + word_term(folded);
}

std::vector<std::string_view> words_in(std::string_view folded) {
  std::vector<std::string_view> words;
  while (!folded.empty()) {
    words.push_back(folded.substr(0, folded.find(' ')));
    folded.remove_prefix(std::min(words.back().size() + 1, folded.size()));
  }
  return words;
}

std::string written_as_one(std::string_view folded) {
  const size_t first = folded.find(' ');
  const bool has_particle = first <= kLongestParticle && std::ranges::count(folded, ' ') <= 2;
  if (!has_particle || has_digit(folded)) return "";
  std::string joined(folded);
  std::erase(joined, ' ');
  return joined;
}

bool has_digit(std::string_view word) { return std::ranges::any_of(word, is_digit); }

std::string digits_of_number(std::string_view text) {
  // The last two bytes are a no-break space.
  if (text.find_first_not_of("0123456789 +-./()\xC2\xA0") != text.npos) return "";
  std::string digits(text);
  if (const size_t trunk = digits.find("(0)"); trunk != digits.npos) digits.erase(trunk, 3);
  std::erase_if(digits, [](char character) { return !is_digit(character); });
  digits.erase(0, digits.find_first_not_of('0'));
  return digits.size() < kSubscriberDigits ? "" : digits;
}

uint32_t number_term(std::string_view digits) {
  return word_term(digits.substr(digits.size() - kSubscriberDigits));
}

}  // namespace reconciler::service::search
