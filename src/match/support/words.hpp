#pragma once

#include <algorithm>
#include <array>
#include <string_view>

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

/// Whether `word` is one of the words of `list`.
inline bool is_among(std::string_view word, std::string_view list) {
  if (word.empty()) return false;
  for (size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

/// As `==`, whose library call costs more than comparing a word.
inline bool is_equal(std::string_view a, std::string_view b) {
  return a.size() == b.size() && std::ranges::mismatch(a, b).in1 == a.end();
}

inline bool is_digit(char c) { return static_cast<unsigned char>(c - '0') < 10; }
inline size_t count_digits(std::string_view text) { return std::ranges::count_if(text, is_digit); }

}  // namespace reconciler::match
