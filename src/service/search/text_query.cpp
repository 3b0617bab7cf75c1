#include "text_query.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "reconciler/base/error.hpp"
#include "reconciler/text/distance.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::service::search {
namespace {

constexpr size_t kMostConditions = 16;
constexpr size_t kShortestWithTypo = 3;
constexpr size_t kShortestBeginning = 3;
constexpr size_t kLongestWithTypo = 40;

bool is_digits(std::string_view word) { return word.find_first_not_of("0123456789") == word.npos; }

bool may_have_typo(std::string_view word) {
  // Every short number is a typo of dozens.
  return text::length(word) >= kShortestWithTypo + is_digits(word) &&
         word.size() <= kLongestWithTypo;
}

/// The words that are one edit away, by an ASCII letter or digit or one of its own characters.
std::set<std::string> typos_of(std::string_view word) {
  std::vector<std::string> characters;
  std::vector<size_t> starts;
  for (size_t at = 0; at < word.size(); ++at) {
    if ((word[at] & 0xC0) != 0x80) {
      characters.emplace_back();
      starts.push_back(at);
    }
    characters.back() += word[at];
  }
  starts.resize(starts.size() + 3, word.size());
  std::set<std::string> letters(characters.begin(), characters.end());
  for (const char letter : std::string_view("abcdefghijklmnopqrstuvwxyz0123456789")) {
    letters.emplace(1, letter);
  }
  std::set<std::string> typos;
  for (size_t at = 0; at <= characters.size(); ++at) {
    const auto replace = [&](size_t count, std::string_view with) {
      typos.insert(std::string(word).replace(starts[at], starts[at + count] - starts[at], with));
    };
    replace(1, "");
    if (at + 1 < characters.size()) replace(2, characters[at + 1] + characters[at]);
    for (const std::string& letter : letters) {
      replace(0, letter);
      replace(1, letter);
    }
  }
  return typos;
}

/// The digits of these words, if they are one number that a record has. A date is left as words,
/// which records have in any order.
std::string number_in(std::span<const std::string_view> words, const TextIndex& index) {
  const std::string joined = fmt::to_string(fmt::join(words, ""));
  if (words.size() == 3 && joined.size() <= 8 && words[1].size() <= 2) return "";
  const std::string digits = digits_of_number(joined);
  return !digits.empty() && index.numbers.count(number_term(digits)) > 0 ? digits : "";
}

uint64_t bits_at(const std::vector<uint64_t>& hits, size_t at) {
  return at < hits.size() ? hits[at] : 0;
}

}  // namespace

TextQuery::TextQuery(const TextIndex& index, std::string text, const Filters& filters,
                     const std::vector<match::NameGroup>& nicknames,
                     std::span<const uint32_t> owners) {
  for (const auto& [field, value] : filters) conditions_.push_back({Kind::Filter, value, field});
  add_words(std::move(text), index);
  if (conditions_.size() > kMostConditions) {
    throw Error(Fault::WrongCall, "A search takes at most {} words and filters", kMostConditions);
  }
  for (Condition& it : conditions_) {
    if (it.kind == Kind::Word) it.nicknames = match::nicknames_of(it.text, nicknames);
    // Beside other conditions, even an initial narrows the search.
    it.may_be_beginning = it.kind == Kind::Word && !has_digit(it.text) &&
                          (conditions_.size() > 1 || text::length(it.text) >= kShortestBeginning);
    it.find(index, owners);
  }
}

void TextQuery::add_words(std::string text, const TextIndex& index) {
  if (const size_t trunk = text.find("(0)"); trunk != text.npos) text.replace(trunk, 3, " ");
  const std::string folded = text::fold_words(text);
  const std::vector<std::string_view> words = words_in(folded);
  for (auto word = words.begin(); word != words.end();) {
    const auto end = std::find_if_not(word, words.end(), is_digits);
    if (std::string number = number_in({word, end}, index); !number.empty()) {
      conditions_.push_back({Kind::Number, std::move(number)});
      word = end;
      continue;
    }
    for (const auto last = std::max(end, word + 1); word != last; ++word) {
      conditions_.push_back({Kind::Word, std::string(*word)});
    }
  }
}

void TextQuery::Condition::find(const TextIndex& index, std::span<const uint32_t> owners) {
  const auto add = [&](size_t record) {
    const size_t hit = owners.empty() ? record : record < owners.size() ? owners[record] : 0;
    if (hit == 0 && !owners.empty()) return;
    if (hit / 64 >= near.size()) near.resize(hit / 64 + 1);
    near[hit / 64] |= uint64_t{1} << hit % 64;
  };
  const auto add_other = [&](std::string_view word) {
    if (word != text) index.terms.each(word_term(word), add);
  };
  if (kind == Kind::Number) index.numbers.each(number_term(text), add);
  index.terms.each(kind == Kind::Filter ? value_term(field, text) : word_term(text), add);
  exact = near;
  std::ranges::for_each(nicknames, add_other);
  if (may_be_beginning) std::ranges::for_each(index.words.find(text, add_other), add);
  akin = near;
  if (kind != Kind::Word || !may_have_typo(text)) return;
  std::vector<uint32_t> terms;
  for (const std::string& typo : typos_of(text)) {
    if (typo != text) terms.push_back(word_term(typo));
  }
  std::vector<int64_t> records;
  index.terms.find_each(terms, records);
  std::ranges::for_each(records, add);
}

void TextQuery::each(int64_t after, const std::function<bool(uint32_t, int64_t)>& visit) const {
  // A place is how badly a hit meets the conditions, and then its number.
  std::vector<std::vector<uint32_t>> by_misses(2 * conditions_.size() + 1);
  for (size_t at = 0; !empty() && at < conditions_.front().near.size(); ++at) {
    uint64_t bits = UINT64_MAX;
    for (const Condition& condition : conditions_) bits &= bits_at(condition.near, at);
    for (; bits != 0; bits &= bits - 1) {
      const int bit = std::countr_zero(bits);
      size_t misses = 0;
      for (const Condition& it : conditions_) {
        misses += (~bits_at(it.exact, at) >> bit & 1) + (~bits_at(it.akin, at) >> bit & 1);
      }
      by_misses[misses].push_back(at * 64 + bit);
    }
  }
  for (int64_t misses = 0; misses < std::ssize(by_misses); ++misses) {
    for (const uint32_t hit : by_misses[misses]) {
      const int64_t place = misses << 32 | hit;
      if (place > after && !visit(hit, place)) return;
    }
  }
}

bool TextQuery::Condition::is_met_by(std::string_view word) const {
  if (kind == Kind::Number) return word.ends_with(text);
  return (may_be_beginning && word.starts_with(text)) || std::ranges::count(nicknames, word) > 0 ||
         text::typo_distance(word, text) <= (may_have_typo(text) ? 1U : 0U);
}

bool TextQuery::is_met_by(const std::vector<std::string>& cells) const {
  std::string all_text;
  for (const std::string& cell : cells) {
    const std::string folded = text::fold_words(cell);
    for (const std::string& part : {folded, written_as_one(folded)}) {
      if (!part.empty()) (all_text += part) += ' ';
    }
  }
  const auto words = words_in(all_text);
  return std::ranges::all_of(conditions_, [&](const Condition& it) {
    const auto is_the_number = [&](const std::string& cell) {
      const std::string digits = digits_of_number(cell);
      return !digits.empty() && (digits.ends_with(it.text) || it.text.ends_with(digits));
    };
    return it.kind == Kind::Filter ||
           (it.kind == Kind::Number && std::ranges::any_of(cells, is_the_number)) ||
           std::ranges::any_of(words, [&](auto word) { return it.is_met_by(word); });
  });
}

}  // namespace reconciler::service::search
