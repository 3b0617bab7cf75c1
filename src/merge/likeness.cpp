#include "likeness.hpp"

#include <sstream>

#include "reconciler/text/distance.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::merge {
namespace {

constexpr double kNearSpelling = 0.8;

std::string last_part_of(const rdf::Term& iri) {
  return std::string(iri.value().substr(iri.value().find_last_of("#/") + 1));
}

bool gives_name(const rdf::Term& predicate) {
  const std::string word = text::fold_letters(last_part_of(predicate));
  return std::ranges::any_of(std::array{"name", "naam", "label", "title"},
                             [&](const char* end) { return word.ends_with(end); });
}

/// As `L` or `St` is of `Lies` or `Sint`.
bool abbreviates(const std::string& brief, const std::string& word) {
  return word.starts_with(brief) ||
         (brief.size() == 2 && brief.front() == word.front() && brief.back() == word.back());
}

bool same_word(const std::string& a, const std::string& b) {
  if ((a + b).find_first_of("0123456789") != std::string::npos) return a == b;
  return abbreviates(a, b) || abbreviates(b, a) || near_spelling(a, b);
}

std::vector<std::string> words_in(const rdf::Term& value) {
  std::istringstream words(text::fold_words(value.value()));
  return {std::istream_iterator<std::string>(words), {}};
}

std::string run_together(const rdf::Term& value) {
  std::string letters = text::fold_words(value.value());
  std::erase(letters, ' ');
  return letters;
}

/// Whether each word of the shorter is like a word of its own in the other, in any order.
bool same_name(const rdf::Term& a, const rdf::Term& b) {
  auto fewer = words_in(a);
  auto more = words_in(b);
  if (fewer.size() > more.size()) fewer.swap(more);
  return std::ranges::all_of(fewer, [&](const std::string& word) {
    auto like = std::ranges::find(more, word);
    if (like == more.end())
      like = std::ranges::find_if(more, [&](const auto& it) { return same_word(word, it); });
    if (like == more.end()) return false;
    more.erase(like);
    return true;
  });
}

bool same_value(const rdf::Term& a, const rdf::Term& b, bool is_name) {
  if (!a.is_literal() || !b.is_literal()) return a.value() == b.value();
  const std::string date(birth_date_in(a));
  const std::string other_date(birth_date_in(b));
  if (!date.empty() && !other_date.empty()) return same_start(date, other_date);
  return run_together(a) == run_together(b) || (is_name && same_name(a, b));
}

rdf::Terms filled_values(const rdf::Quads& quads, const rdf::Term& predicate) {
  rdf::Terms values;
  for (const rdf::Quad& quad : quads) {
    // Two blank nodes always differ, which says nothing.
    if (quad.predicate == predicate && !quad.object.is_blank() &&
        !select::is_blank(quad.object.value())) {
      values.push_back(quad.object);
    }
  }
  sort_unique(values);
  return values;
}

}  // namespace

bool near_spelling(const std::string& a, const std::string& b) {
  return a == b || text::indel_similarity(a, b) >= kNearSpelling;
}

bool same_start(const std::string& a, const std::string& b) {
  return a.starts_with(b) || b.starts_with(a);
}

Contrast contrast(const Snapshot& snapshot, const rdf::Term& a, const rdf::Term& b,
                  const rdf::Terms& predicates) {
  Contrast found;
  for (const rdf::Term& predicate : predicates) {
    const rdf::Terms ours = filled_values(snapshot.about(a), predicate);
    const rdf::Terms theirs = filled_values(snapshot.about(b), predicate);
    if (ours.empty() || theirs.empty()) continue;
    const bool is_name = gives_name(predicate);
    const auto alike = [&](const auto& x, const auto& y) { return same_value(x, y, is_name); };
    if (std::ranges::find_first_of(ours, theirs, alike) != ours.end()) {
      ++found.agreements;
    } else {
      found.differences.push_back(last_part_of(predicate));
      found.differs_in_name |= is_name;
    }
  }
  return found;
}

}  // namespace reconciler::merge
