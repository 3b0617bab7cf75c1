#pragma once

#include <algorithm>
#include <deque>
#include <random>
#include <string>
#include <vector>

#include "reconciler/match/matcher.hpp"

namespace reconciler::match {

/// Records from the text of one table for each source.
class Sample {
 public:
  Sample(std::initializer_list<std::string> sources) {
    for (const std::string& text : sources) {
      const std::string name = "source" + std::to_string(tables_.size());
      records.add(tables_.emplace_back(texts_.emplace_back(text), name), name);
    }
  }

  Records records;

 private:
  std::deque<std::string> texts_;
  std::deque<table::Table> tables_;
};

using Labels = std::vector<uint32_t>;

inline Labels clusters_of(std::initializer_list<std::string> sources, const Settings& settings = {},
                          const Run& run = {}) {
  return match(Sample(sources).records, settings, run).clustering.cluster;
}

inline std::string random_word(std::mt19937& random, size_t size) {
  std::string letters(size, ' ');
  for (char& letter : letters) letter = static_cast<char>('a' + random() % 26);
  return letters;
}

/// Made-up people, each recorded up to `most_copies` times with slips and gaps.
struct Crowd {
  static constexpr std::string_view kHeader = "id,first_name,last_name,dob,city,phone\n";

  Crowd(size_t people, size_t most_copies, unsigned seed) : random(seed) {
    std::vector<std::string> givens(150), families(400), cities(30);
    for (auto* words : {&givens, &families, &cities})
      std::ranges::generate(*words, [&] { return word(); });
    for (uint32_t person = 0; person < people; ++person) {
      const std::vector<std::string> cells = {
          pick(givens), pick(families),
          std::to_string(19'300'101 + random() % 70 * 10'000 + random() % 12 * 100 + random() % 28),
          pick(cities), std::to_string(470'000'000 + random() % 30'000'000)};
      for (size_t copies = 1 + random() % most_copies; copies > 0; --copies) add(person, cells);
    }
  }

  std::string text() const {
    std::string text(kHeader);
    for (const std::string& row : rows) text += row;
    return text;
  }

  std::mt19937 random;
  std::vector<std::string> rows;
  Labels truth;

 private:
  const std::string& pick(const std::vector<std::string>& words) {
    return words[random() % words.size()];
  }

  std::string word() { return random_word(random, 5 + random() % 4); }

  void add(uint32_t person, std::vector<std::string> cells) {
    std::string row = std::to_string(rows.size());
    for (std::string& cell : cells) {
      const size_t at = 2 + random() % (cell.size() - 3);
      if (random() % 8 == 0) std::swap(cell[at], cell[at + 1]);
      row += "," + (random() % 12 == 0 ? "" : cell);
    }
    rows.push_back(row + "\n");
    truth.push_back(person);
  }
};

}  // namespace reconciler::match
