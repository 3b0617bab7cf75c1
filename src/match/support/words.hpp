#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace reconciler::match {

/// The first few words of a text whose words are one space apart.
class Words {
 public:
  static constexpr size_t kMost = 32;

  explicit Words(std::string_view text) {
    for (size_t start = 0; start < text.size() && size_ < kMost;) {
      size_t end = start;
      while (end < text.size() && text[end] != ' ') ++end;
      words_[size_++] = {text.data() + start, end - start};
      start = end + 1;
    }
  }

  size_t size() const { return size_; }
  std::string_view operator[](size_t index) const {
    return {words_[index].data, words_[index].size};
  }

 private:
  struct Word {  // Unlike a string_view, it is free to leave unset.
    const char* data;
    size_t size;
  };
  std::array<Word, kMost> words_;
  size_t size_ = 0;
};

/// Where `word` stands among the words of `list`, or `npos`.
inline size_t find_word(std::string_view word, std::string_view list) {
  for (size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return at;
  }
  return std::string_view::npos;
}

inline bool is_among(std::string_view word, std::string_view list) {
  return !word.empty() && find_word(word, list) != std::string_view::npos;
}

template <class Test>
bool any_word(std::string_view text, Test test) {
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find(' ', start), text.size());
    if (test(text.substr(start, end - start))) return true;
    start = end + 1;
  }
  return false;
}

inline void append_word(std::string& text, std::string_view word) {
  if (!text.empty() && !word.empty()) text += ' ';
  text += word;
}

/// Fixed words, and what stands for each. A word that is not among them costs next to nothing.
class WordMap {
 public:
  /// Takes `word=replacement,…`. A word on its own is replaced by nothing.
  explicit WordMap(std::string_view list) {
    while (!list.empty()) {
      const std::string_view entry = list.substr(0, list.find(','));
      const std::string_view word = entry.substr(0, entry.find('='));
      list.remove_prefix(std::min(list.size(), entry.size() + 1));
      replacements_[word] = entry.substr(std::min(entry.size(), word.size() + 1));
      outlines_.set(outline(word));
    }
  }

  std::optional<std::string_view> find(std::string_view word) const {
    if (word.empty() || !outlines_[outline(word)]) return std::nullopt;
    const auto found = replacements_.find(word);
    return found == replacements_.end() ? std::nullopt : std::optional(found->second);
  }
  bool has(std::string_view word) const { return find(word).has_value(); }

 private:
  static constexpr size_t kOutlines = 4096;
  static size_t outline(std::string_view word) {
    return ((word.size() * 31 + word.front()) * 31 + word.back()) % kOutlines;
  }

  std::bitset<kOutlines> outlines_;
  std::unordered_map<std::string_view, std::string_view> replacements_;
};

/// As `==`, whose library call costs more than comparing a word.
inline bool is_equal(std::string_view a, std::string_view b) {
  return a.size() == b.size() && std::ranges::mismatch(a, b).in1 == a.end();
}

inline bool is_digit(char c) { return static_cast<unsigned char>(c - '0') < 10; }
inline size_t count_digits(std::string_view text) { return std::ranges::count_if(text, is_digit); }

}  // namespace reconciler::match
