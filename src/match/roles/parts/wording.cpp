#include "roles/parts/wording.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "reconciler/text/distance.hpp"
#include "roles/parts/scripts.hpp"
#include "roles/parts/vocabulary.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

/// Where both names have words of their own, one stands for the other, and the two count for this
/// much. Any more may be a mere addition, and count for less.
constexpr double kWeightOfReplacements = 1.6, kWeightOfAdditions = 0.4;
/// A seat weighs little, but two that have nothing in common count for this much.
constexpr double kWeightOfOtherSeat = 15;
/// Long words with one start and this share of their letters in common are one word.
constexpr double kLeastCognate = 0.72;
/// Shorter words are one edit apart by chance.
constexpr size_t kShortestWithTypo = 4, kShortestWithSureTypo = 7, kShortestWithTypos = 8;
/// Long texts are compared by their equal words alone.
constexpr size_t kMostWordPairs = 150;
/// In a text of so many words, a letter is an initial.
constexpr size_t kLongText = 12;
constexpr size_t kShortestAbbreviation = 3, kShortestStem = 6;

/// The words of one name, and which of them the other name has not yet been seen to have.
class Side {
 public:
  explicit Side(const Value& value) : text_(value.text()), words_(value.words()) {
    for (size_t i = 0; i < words_.size(); ++i) {
      if (words_[i].kind != Word::kFiller)
        (words_[i].kind == Word::kLegalForm ? forms_ : own_) |= 1U << i;
    }
  }

  size_t size() const { return words_.size(); }
  const Word& operator[](size_t i) const { return words_[i]; }
  std::string_view text(size_t i) const { return {text_.data() + words_[i].start, words_[i].size}; }
  bool is_own(size_t i) const { return (own_ >> i & 1) != 0; }
  size_t own_count() const { return count_bits(own_); }
  bool has_own_form() const { return forms_ != 0; }

  /// Marks words as found, and gives their weight.
  double take(size_t first, size_t count = 1) {
    double weight = 0;
    for (size_t i = first; i < first + count; ++i) {
      if (is_own(i)) weight += words_[i].weight;
      own_ &= ~(1U << i);
      forms_ &= ~(1U << i);
    }
    return weight;
  }

  /// Whether `test` holds for any word that is still its own.
  template <class Test>
  bool any_own(Test test) const {
    for (uint32_t rest = own_; rest != 0; rest &= rest - 1) {
      if (test(std::countr_zero(rest))) return true;
    }
    return false;
  }

  /// The weight of its seat, if the other name has none of that.
  double own_seat() const {
    double weight = 0;
    for (size_t i = 0; i < words_.size(); ++i) {
      if (words_[i].part != Word::kSeat || words_[i].kind == Word::kFiller ||
          words_[i].kind == Word::kLegalForm)
        continue;
      if (!is_own(i)) return 0;
      weight += words_[i].weight;
    }
    return weight;
  }

  double own_weight() const {
    double weight = 0;
    for (uint32_t rest = own_; rest != 0; rest &= rest - 1)
      weight += words_[std::countr_zero(rest)].weight;
    return weight;
  }

 private:
  std::string_view text_;
  std::span<const Word> words_;
  uint32_t own_ = 0, forms_ = 0;
};

size_t common_start(std::string_view a, std::string_view b) {
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

/// How many words from `first` on spell `word` when written together, or 0.
size_t spelled_together(std::string_view word, const Side& side, size_t first) {
  for (size_t i = first; i < side.size() && word.starts_with(side.text(i)); ++i) {
    word.remove_prefix(side[i].size);
    if (word.empty()) return i + 1 - first;
  }
  return 0;
}

/// How many words from `first` on have `word` for their acronym, or 0.
size_t spelled_by_initials(std::string_view word, const Side& side, size_t first) {
  if (word.size() == 1) return 0;
  for (size_t i = first; i < side.size(); ++i) {
    if (side[i].kind == Word::kFiller) continue;
    if ((!side.is_own(i) && side[i].kind != Word::kLegalForm) || side.text(i)[0] != word[0])
      return 0;
    word.remove_prefix(1);
    if (word.empty()) return i + 1 - first;
  }
  return 0;
}

/// How two plain words compare, if they may be one.
Level compare_plain_words(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  const size_t start = common_start(a, b);
  if (start == 0 && a.back() != b.back()) return kDifferent;
  const size_t length = text::length(b);
  if (b.size() - a.size() <= 2 && length >= kShortestWithTypo) {
    const size_t edits = text::typo_distance(a, b);
    if (edits == 1) return length >= kShortestWithSureTypo && start > 0 ? kTypo : kLookalike;
    if (edits == 2 && length >= kShortestWithTypos && start > 0) return kTypos;
  }
  const size_t start_length = start * length / b.size();
  if (start == a.size() && start_length >= kShortestAbbreviation) return kContained;
  // A compound, as Dutch and German make them.
  if (a.size() >= kShortestStem - 1 && b.ends_with(a)) return kContained;
  // The same word in another language, or with another ending.
  return start_length >= kShortestAbbreviation && length >= kShortestWithSureTypo &&
                 text::indel_similarity(a, b) >= kLeastCognate
             ? kTypos
             : kDifferent;
}

/// Whether two words fill the same place in a series, as "128gb" and "256gb" do. Beside a model
/// code that both names have, a mere number is a detail.
bool are_alternatives(const Side& a, size_t i, const Side& b, size_t j, bool share_code) {
  const std::string_view x = a.text(i), y = b.text(j);
  if (a[i].kind != b[j].kind || a[i].kind == Word::kPlain ||
      std::max(a[i].part, b[j].part) == Word::kRest)
    return false;
  if (a[i].kind == Word::kChoice) return set_of_choice(x) == set_of_choice(y);
  if (a[i].kind == Word::kModelCode) {
    if (share_code) return common_start(x, y) >= kShortestStem;
    return common_start(x, y) >= 2 || (x.size() == y.size() && is_digit(x[0]) == is_digit(y[0]));
  }
  const auto unit = [](std::string_view word) {
    return word.substr(std::min(word.find_first_not_of("0123456789.-"), word.size()));
  };
  if (is_digit(x[0]) != is_digit(y[0])) return false;
  if (is_digit(x[0]) && unit(x) == unit(y) && !unit(x).empty()) return true;
  return !share_code && (!is_digit(x[0]) || unit(x) == unit(y) || x.size() == y.size());
}

/// Whether a model code is another with more around it. A digit or two more make another number.
bool goes_on(std::string_view longer, std::string_view code) {
  const size_t at = longer.find(code), end = at + code.size();
  return at != std::string_view::npos &&
         (end == longer.size() || !is_digit(longer[end]) || !is_digit(code.back()) ||
          longer.size() - end >= kShortestAbbreviation);
}

/// Whether two whole values are two colours, two sizes or two letters.
bool are_choices(std::string_view a, std::string_view b) {
  const auto set_of = [](std::string_view word) {
    return is_among(word, "s m l") ? "size" : set_of_choice(word);
  };
  return (a.size() == 1 && b.size() == 1) || (!set_of(a).empty() && set_of(a) == set_of(b));
}

/// Pairs off the words of two names, the surest first.
class Alignment {
 public:
  Alignment(const Value& a, const Value& b, bool has_initials)
      : a_(a),
        b_(b),
        are_registered_(a_.has_own_form() && b_.has_own_form() && a_[0].hash == b_[0].hash),
        has_initials_(has_initials || std::min(a_.size(), b_.size()) >= kLongText) {
    pair_equal_words(true);
    pair_equal_words(false);
    if (a_.own_count() * b_.own_count() > kMostWordPairs) return;
    pair_compounds(a_, b_);
    pair_compounds(b_, a_);
    pair_near_words();
    pair_misspelled_forms(a_, b_);
    pair_misspelled_forms(b_, a_);
  }

  void excuse(Context of_a, Context of_b) {
    const size_t before = a_.own_count() + b_.own_count();
    const auto take_from = [](Side& side, Context context) {
      side.any_own([&](size_t i) {
        const auto has_word = [&](std::string_view text) { return is_among(side.text(i), text); };
        if (side[i].kind == Word::kPlain && std::ranges::any_of(context, has_word)) side.take(i);
        return false;
      });
    };
    if (shared_ == 0 || are_registered_) return;
    take_from(a_, of_b);
    take_from(b_, of_a);
    is_excused_ = a_.own_count() + b_.own_count() < before;
  }

  Level level() const {
    const auto [less, more] = std::minmax({a_.own_weight(), b_.own_weight()});
    if (a_.own_count() + b_.own_count() == 0)
      return std::max(level_of_same_words(), is_excused_ ? kMoved : kVariant);
    // One word that is merely near, with no other to vouch for it, is another word.
    if (paired_ == 1 && loosest_ > kInitial && code_ == kDifferent) return kDifferent;
    if (paired_ == 1 && loosest_ == kInitial && is_acronym_among_words_) return kDifferent;

    const double seats = kWeightOfOtherSeat * std::min(a_.own_seat(), b_.own_seat());
    const double share = shared_ / (shared_ + seats + kWeightOfReplacements * less +
                                    kWeightOfAdditions * (more - less));
    const int rung = kWords90 + std::max(0, 9 - static_cast<int>(share * 10));
    if (a_.size() + b_.size() == 2 && are_choices(a_.text(0), b_.text(0))) return kOtherNumber;
    if (shared_ > 0 && differ_as_a_series()) {
      if (rung <= kWords60 || code_ != kDifferent) return kOtherDigit;
      return rung > kWords30 ? kDifferent : kOtherNumber;
    }
    if (are_registered_ && rung <= kWords30 && (has_own_main_word(a_) || has_own_main_word(b_)))
      return kOfGroup;
    if (rung <= kWords50 && code_ == kDifferent) {
      if (differ_as_affiliates()) return kOfGroup;
      if (are_bodies_ && (names_another_body(a_) || names_another_body(b_))) return kOtherForm;
    }
    // Where each has a code of its own too, the shared one may be that of a family.
    const auto has_code = [](const Side& side) {
      return side.any_own([&](size_t i) { return side[i].kind == Word::kModelCode; });
    };
    const Level by_code = has_code(a_) && has_code(b_) ? std::max(code_, kCodeStart) : code_;
    return std::min(by_code, rung > kWords30 ? kDifferent : static_cast<Level>(rung));
  }

 private:
  void pair(Side& one, size_t i, Side& other, size_t j, size_t count, Level level) {
    if (one[i].kind == Word::kModelCode && one[i].part != Word::kRest)
      code_ = std::min(code_, level == kVariant ? kCode : kCodeStart);
    // A slip makes a common word rare.
    const double weight = std::min(one.take(i), other.take(j, count));
    // An initial fits too many words to count.
    if (level != kInitial || count > 1) shared_ += weight;
    ++paired_;
    if (level == kVariant) {
      ++exact_;
    } else {
      loosest_ = loosest_ == kVariant ? level : std::max({loosest_, level, kTypos});
    }
  }

  void pair_equal_words(bool in_one_part) {
    for (size_t i = 0; i < a_.size(); ++i) {
      for (size_t j = 0; j < b_.size(); ++j) {
        if (a_[i].hash != b_[j].hash || (a_[i].part == b_[j].part) != in_one_part) continue;
        if (a_.is_own(i) && b_.is_own(j)) {
          pair(a_, i, b_, j, 1, kVariant);
          if (in_one_part && a_[i].part == Word::kMain) {
            is_reordered_ |= j < std::exchange(last_paired_, j);
            are_bodies_ |= is_changed_by_adjective(a_.text(i));
          }
        } else if ((a_[i].kind == Word::kLegalForm && b_[j].kind != Word::kFiller) ||
                   (b_[j].kind == Word::kLegalForm && a_[i].kind != Word::kFiller)) {
          a_.take(i);
          b_.take(j);
        }
      }
    }
  }

  void pair_compounds(Side& one, Side& other) {
    one.any_own([&](size_t i) {
      const std::string_view word = one.text(i);
      for (size_t j = 0; j < other.size() && one.is_own(i); ++j) {
        if (other.text(j)[0] != word[0]) continue;
        if (const size_t count = spelled_together(word, other, j); count > 1) {
          if (one[i].kind != Word::kNumber) pair(one, i, other, j, count, kVariant);
        } else if (const size_t initials = spelled_by_initials(word, other, j)) {
          pair(one, i, other, j, initials, kInitial);
          is_acronym_among_words_ = word.size() <= kShortestAbbreviation && has_own_main_word(one);
        }
      }
      return false;
    });
  }

  void pair_near_words() {
    a_.any_own([&](size_t i) {
      b_.any_own([&](size_t j) {
        const std::string_view x = a_.text(i), y = b_.text(j);
        Level level = kDifferent;
        if (a_[i].kind == Word::kModelCode && b_[j].kind == Word::kModelCode) {
          if (goes_on(x, y) || goes_on(y, x)) level = kCodeStart;
        } else if (is_spelled(a_[i]) && is_spelled(b_[j]) &&
                   (a_[i].kind == Word::kPlain || b_[j].kind == Word::kPlain)) {
          level = compare_plain_words(x, y);
          // "Bidco" is no slip of "Midco".
          if (level == kLookalike && marks_an_affiliate(x) && marks_an_affiliate(y))
            level = kDifferent;
        } else if (std::min(x.size(), y.size()) == 1 && x[0] == y[0] &&
                   std::max(x.size(), y.size()) >= kShortestAbbreviation &&
                   (is_spelled(a_[i]) || is_spelled(b_[j])) &&
                   count_digits(x) + count_digits(y) == 0) {
          level = kInitial;
        }
        if (level != kDifferent) pair(a_, i, b_, j, 1, level);
        return level != kDifferent;
      });
      return false;
    });
  }

  /// "Ink" at the end of a name, where the other has "Inc".
  void pair_misspelled_forms(Side& one, Side& other) {
    const size_t i = one.size() - 1, j = other.size() - 1;
    if (shared_ == 0 || !one.is_own(i) || other[j].kind != Word::kLegalForm || other[j].size < 3 ||
        one[i].kind != Word::kPlain)
      return;
    if (text::typo_distance(one.text(i), other.text(j)) == 1) pair(one, i, other, j, 1, kTypo);
  }

  static bool has_own_main_word(const Side& side) {
    return side.any_own([&](size_t i) { return side[i].part == Word::kMain; });
  }

  static bool is_spelled(const Word& word) {
    return word.kind == Word::kPlain || word.kind == Word::kChoice;
  }

  Level level_of_same_words() const {
    if (a_.has_own_form() && b_.has_own_form()) return std::max(loosest_, kOtherForm);
    // With another letter, a name of one word is as likely another name.
    if (loosest_ == kTypo && exact_ == 0 && a_.size() == 1 && a_[0].size == b_[0].size &&
        text::levenshtein(a_.text(0), b_.text(0)) == 1)
      return kLookalike;
    // Beside two words that agree, even a short one is misspelled rather than another.
    return loosest_ == kLookalike && exact_ >= 2 ? kTypo : loosest_;
  }

  /// "Tarbuck Pumps", "Tarbuck Pumps Holding" and "Tarbuck Pumps France".
  bool differ_as_affiliates() const {
    const auto any_own = [&](bool marks) {
      const auto in = [&](const Side& side) {
        return side.any_own([&](size_t i) {
          return side[i].part == Word::kMain && marks_an_affiliate(side.text(i)) == marks;
        });
      };
      return in(a_) || in(b_);
    };
    return !any_own(false) && any_own(true);
  }

  /// Beside "University of Ashby": "Ashby University Press", "Technical University of Ashby" and
  /// "University of Ashby at Norby". One body's names add words or move them, but seldom both.
  bool names_another_body(const Side& side) const {
    return side.any_own([&](size_t i) {
      return side[i].part == Word::kMain &&
             (is_reordered_ || is_kind_of_body(side.text(i)) ||
              (i > 0 && side[i - 1].kind == Word::kFiller) ||
              (i + 1 < side.size() && is_changed_by_adjective(side.text(i + 1))));
    });
  }

  bool differ_as_a_series() const {
    const auto is_initial = [&](const Side& side, size_t i) {
      return has_initials_ && side[i].size == 1 && !is_digit(side.text(i)[0]);
    };
    // A year, or a number in front as a track has, may just have been left out.
    const auto is_mark = [&](const Side& side) {
      return side.any_own([&](size_t i) {
        const bool is_detail =
            is_digit(side.text(i)[0]) && (i == 0 || count_digits(side.text(i)) == 4);
        return side[i].kind == Word::kChoice ||
               (side[i].kind == Word::kNumber && side[i].size <= 4 && !is_initial(side, i) &&
                !is_detail);
      });
    };
    // "Rocky" and "Rocky II"; "Student A" and "Student AA".
    const size_t own_a = a_.own_count(), own_b = b_.own_count();
    if (own_a <= 1 && own_b <= 1 && code_ == kDifferent && (is_mark(a_) || is_mark(b_)))
      return true;
    return a_.any_own([&](size_t i) {
      return !is_initial(a_, i) && b_.any_own([&](size_t j) {
        return are_alternatives(a_, i, b_, j, code_ != kDifferent);
      });
    });
  }

  Side a_, b_;
  bool are_registered_;  ///< They start alike and have a legal form, so every word counts.
  bool has_initials_;
  double shared_ = 0;
  size_t paired_ = 0;
  size_t exact_ = 0;
  size_t last_paired_ = 0;  ///< The place in `b_` of the main word that was paired last.
  bool is_reordered_ = false;
  bool are_bodies_ = false;
  bool is_excused_ = false;
  bool is_acronym_among_words_ = false;  ///< A short one, which fits many names.
  Level loosest_ = kVariant;
  Level code_ = kDifferent;
};

Level compare_words(const Value& a, const Value& b, bool has_initials, Context of_a = {},
                    Context of_b = {}) {
  if (b.hash < a.hash) return compare_words(b, a, has_initials, of_b, of_a);
  if (a.hash == b.hash) return kSame;
  if (!a.has_spaces && !b.has_spaces && a.has_figures && b.has_figures)
    return edits_within(a, b, 1) == 1 ? kOtherDigit : kOtherNumber;
  Alignment alignment(a, b, has_initials);
  if (!of_a.empty()) alignment.excuse(of_a, of_b);
  const Level level = alignment.level();
  if (level != kDifferent || !are_in_two_scripts(a, b)) return level;
  return minding_numbers(compare_across_scripts(a, b), a, b);
}

}  // namespace

Level compare_wording(const Value& a, const Value& b, const Nicknames& /*nicknames*/) {
  return compare_words(a, b, false);
}

Level compare_credits(const Value& a, const Value& b, const Nicknames& /*nicknames*/) {
  return compare_words(a, b, true);
}

Level compare_in_context(const Value& a, const Value& b, Context of_a, Context of_b) {
  return compare_words(a, b, false, of_a, of_b);
}

}  // namespace reconciler::match
