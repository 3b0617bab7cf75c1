// Finds masters by their values. The index gives sources, and each one's master is then checked.

#include <algorithm>

#include "catalog.hpp"
#include "golden.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/service/view/reading.hpp"
#include "reconciler/text/distance.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::service::view {
namespace {

constexpr size_t kMostConditions = 16;
constexpr size_t kShortestWithTypo = 4;
constexpr size_t kLongestWithTypo = 40;

bool may_have_typo(std::string_view word) {
  return text::length(word) >= kShortestWithTypo && word.size() <= kLongestWithTypo;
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

/// One filter, or one word of the free text.
struct Condition {
  std::string field;  ///< Empty for a word.
  std::string text;
  Serials exact;  ///< The sources that meet it as it is spelt, ascending.
  Serials near;   ///< Those and the ones that meet it with a typo.
};

std::vector<Condition> conditions_of(const Search& search, state::ViewFile& file) {
  std::vector<Condition> conditions;
  for (const auto& [field, value] : search.filters) {
    conditions.push_back({field_key(require_field(file, field)), text::fold_words(value)});
    if (conditions.back().text.empty()) {
      throw Error(Fault::WrongCall, "The filter on '{}' needs a letter or a digit", field);
    }
  }
  const std::string folded = text::fold_words(search.text);
  for (const std::string_view word : words_in(folded)) {
    conditions.push_back({.text = std::string(word)});
  }
  if (conditions.size() > kMostConditions) {
    throw Error(Fault::WrongCall, "A search takes at most {} words and filters", kMostConditions);
  }
  return conditions;
}

void find_sources(const HashIndex& terms, Condition& condition) {
  const bool is_word = condition.field.empty();
  terms.find(is_word ? word_term(condition.text) : value_term(condition.field, condition.text),
             condition.exact);
  condition.near = condition.exact;
  if (!is_word || !may_have_typo(condition.text)) return;
  for (const std::string& typo : typos_of(condition.text)) {
    if (typo != condition.text) terms.find(word_term(typo), condition.near);
  }
  if (condition.near.size() > condition.exact.size()) merge::sort_unique(condition.near);
}

bool meets_all(const Golden& golden, const std::vector<Condition>& conditions) {
  auto values = golden.values();
  std::string all_text;
  const match::Records& records = golden.batch().records();
  for (const uint32_t row : golden.rows()) {
    for (const uint32_t column : records.columns_of(row)) {
      (all_text += records.cell(row, column)) += ' ';
    }
  }
  for (const state::Decision& pin : golden.pins()) (all_text += pinned_text(pin)) += ' ';
  all_text = text::fold_words(all_text);
  const auto words = words_in(all_text);

  return std::ranges::all_of(conditions, [&](const Condition& condition) {
    if (!condition.field.empty()) {
      return std::ranges::count(values[condition.field].texts, condition.text, text::fold_words) >
             0;
    }
    const size_t typos = may_have_typo(condition.text) ? 1 : 0;
    return std::ranges::any_of(words, [&](std::string_view word) {
      return text::typo_distance(word, condition.text) <= typos;
    });
  });
}

/// Goes through the sources that meet the rarest condition, those that meet the others best first.
/// A master is listed at the place of the first of its sources.
class Searcher {
 public:
  Searcher(SingleView& view, std::vector<Condition> conditions)
      : view_(view), conditions_(std::move(conditions)) {
    std::ranges::stable_sort(conditions_, {}, [](const Condition& it) { return it.near.size(); });
  }

  Found page(int64_t after, size_t limit) const {
    std::vector<int64_t> places;
    for (const Serial serial : conditions_.front().near) {
      if (const int64_t place = place_of(serial); place > after) places.push_back(place);
    }
    std::ranges::sort(places);
    Found found;
    for (const int64_t place : places) {
      std::string master;
      view_.reader.database.transaction([&] { master = master_at(place); });
      if (master.empty()) continue;
      if (found.masters.size() == limit) return found;
      found.masters.push_back(std::move(master));
      found.next = place;
    }
    found.next = 0;
    return found;
  }

 private:
  /// How badly a source meets the conditions, and then its serial.
  int64_t place_of(Serial serial) const {
    int64_t misses = 0;
    for (const Condition& condition : conditions_) {
      if (std::ranges::binary_search(condition.exact, serial)) continue;
      misses += std::ranges::binary_search(condition.near, serial) ? 1 : 2;
    }
    return misses << 32 | serial;
  }

  /// Empty if no master is listed there.
  std::string master_at(int64_t place) const {
    state::ViewFile& file = view_.reader;
    const int64_t master = file.masters.master_of(place & UINT32_MAX);
    const Serials members = file.masters.members(master);
    const auto is_in = [](const Condition& condition) {
      return [&](Serial serial) { return std::ranges::binary_search(condition.near, serial); };
    };
    for (const Condition& condition : conditions_) {
      if (std::ranges::none_of(members, is_in(condition))) return "";
    }
    for (const Serial serial : members) {
      if (is_in(conditions_.front())(serial) && place_of(serial) < place) return "";
    }
    const Golden golden(file, view_.master_rules(), master);
    return meets_all(golden, conditions_) ? golden.json() : "";
  }

  SingleView& view_;
  std::vector<Condition> conditions_;
};

Found list_by_id(SingleView& view, const Search& search) {
  Found found;
  view.reader.database.transaction([&] {
    std::vector<int64_t> ids = view.reader.masters.list(search.after, search.limit + 1);
    if (std::ssize(ids) > search.limit) {
      ids.pop_back();
      found.next = ids.back();
    }
    const match::MasterRules rules = view.master_rules();
    for (const int64_t id : ids) {
      found.masters.push_back(Golden(view.reader, rules, id).json());
    }
  });
  return found;
}

}  // namespace

Found find_masters(SingleView& view, const Search& search) {
  const auto catalog = view.catalog();
  if (!catalog) return {};
  std::vector<Condition> conditions = conditions_of(search, view.reader);
  if (conditions.empty()) return search.text.empty() ? list_by_id(view, search) : Found();
  for (Condition& condition : conditions) find_sources(catalog->terms, condition);
  return Searcher(view, std::move(conditions)).page(search.after, search.limit);
}

}  // namespace reconciler::service::view
