#include "roles/value.hpp"

#include <array>
#include <utility>

#include "support/words.hpp"

namespace reconciler::match {

Value value_of(std::string_view text) {
  std::array<char, 1024> letters;
  size_t count = 0;
  for (const char c : text.substr(0, letters.size())) {
    letters[count] = c;
    count += c != ' ';
  }
  const std::string_view unspaced(letters.data(), count);
  Value value{.data = text.data(),
              .hash = count == 0 ? 0 : hash_of(unspaced),
              .size = static_cast<uint16_t>(text.size())};
  unsigned char previous = 0;
  int figures = 0;
  for (const unsigned char c : unspaced) {
    value.bigrams |= uint64_t{1} << ((std::exchange(previous, c) << 8 | c) * 0x9E3779B1U >> 26);
    figures += is_digit(static_cast<char>(c)) + (c == '+') + (c == '#');
  }
  value.has_spaces = count < text.size();
  value.has_figures = figures > 0;
  value.bigram_count = count_bits(value.bigrams);
  return value;
}

}  // namespace reconciler::match
