#include "reconciler/dedupe/options.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "reconciler/base/error.hpp"
#include "reconciler/table/layout.hpp"

namespace reconciler::dedupe {
namespace {

constexpr auto kOptionHelp = std::to_array<OptionHelp>({
    {"action", "flag|group|extract|remove|report",
     "Mark duplicates (default), also number their groups, write only the groups, drop duplicates, "
     "or only count"},
    {"duplicates", "all|strict|partial|fuzzy", "The kinds to seek; all is strict and partial"},
    {"key", "A,B", "The columns that partial duplicates share; by default Darwin Core's"},
    {"id", "COLUMN", "The column that names a row; by default id, else occurrenceID"},
    {"ignore", "A,B", "Columns that may differ in a strict or fuzzy duplicate"},
    {"blanks", "skip|match", "Whether a row with an empty key cell can be a partial duplicate"},
    {"fold", "case,accents,spacing", "Differences to overlook"},
    {"keep", "first|last|max:COLUMN", "The row of each group that is no duplicate"},
    {"spare", "3,8", "Record numbers that are no duplicates, whatever is found"},
    {"threshold", "P", "Fuzzy: the probability from which rows are duplicates"},
    {"never-differ", "A,B:year", "Fuzzy: columns in which duplicates never differ"},
    {"same", "3-8,4-9", "Fuzzy: pairs of record numbers that are duplicates"},
    {"different", "3-8,4-9", "Fuzzy: pairs of record numbers that are not"},
});

std::string lowered(std::string_view value) { return text::fold(value, {.letter_case = true}); }

/// The position of `value` among `choices`.
size_t choose(std::string_view name, std::string_view value,
              std::initializer_list<std::string_view> choices) {
  const auto found = std::ranges::find(choices, lowered(value));
  if (found != choices.end()) return found - choices.begin();
  throw Error(Fault::WrongCall, "'{}' is no value for {}; use one of: {}", value, name,
              fmt::join(choices, ", "));
}

/// A name that holds a comma is given in quotes.
std::vector<std::string> split_list(std::string_view name, std::string_view list) {
  std::vector<std::string> items(1);
  bool quoted = false;
  for (const char c : list) {
    if (c == '"') {
      quoted = !quoted;
    } else if (c == ',' && !quoted) {
      items.emplace_back();
    } else {
      items.back() += c;
    }
  }
  for (std::string& item : items) {
    item = std::string(table::trimmed(item));
    if (item.empty()) throw Error(Fault::WrongCall, "The list for {} has an empty item", name);
  }
  return items;
}

text::Folding parse_folding(std::string_view list) {
  std::array<bool, 3> chosen{};
  for (const std::string& item : split_list("fold", list)) {
    chosen[choose("fold", item, {"case", "accents", "spacing"})] = true;
  }
  return {.letter_case = chosen[0], .accents = chosen[1], .spacing = chosen[2]};
}

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

double parse_threshold(std::string_view value) {
  const auto threshold = parse_number<double>(value);
  if (threshold) return *threshold;
  throw Error(Fault::WrongCall, "threshold must be a probability such as 0.95, not '{}'", value);
}

Steering::Pairs parse_row_pairs(std::string_view name, std::string_view list) {
  Steering::Pairs pairs;
  for (const std::string& item : split_list(name, list)) {
    const size_t dash = item.find('-');
    const uint32_t first = parse_number<uint32_t>(item.substr(0, dash)).value_or(0);
    const uint32_t second = parse_number<uint32_t>(item.substr(dash + 1)).value_or(0);
    if (first == 0 || second == 0 || first == second) {
      throw Error(Fault::WrongCall, "{} takes two record numbers, from 1, as in 3-8; not '{}'",
                  name, item);
    }
    pairs.emplace_back(first - 1, second - 1);
  }
  return pairs;
}

std::vector<uint32_t> parse_rows(std::string_view name, std::string_view list) {
  std::vector<uint32_t> rows;
  for (const std::string& item : split_list(name, list)) {
    const uint32_t number = parse_number<uint32_t>(item).value_or(0);
    if (number == 0)
      throw Error(Fault::WrongCall, "{} takes record numbers, from 1; not '{}'", name, item);
    rows.push_back(number - 1);
  }
  return rows;
}

void set_option(Options& options, const std::string& name, const std::string& value) {
  if (name == "action") {
    options.action =
        static_cast<Action>(choose(name, value, {"flag", "remove", "report", "group", "extract"}));
  } else if (name == "duplicates") {
    options.sought =
        static_cast<Sought>(choose(name, value, {"all", "strict", "partial", "fuzzy"}));
  } else if (name == "key") {
    options.key = split_list(name, value);
  } else if (name == "id") {
    options.id = value;
  } else if (name == "ignore") {
    options.ignore = split_list(name, value);
  } else if (name == "blanks") {
    options.blanks_match = choose(name, value, {"skip", "match"}) == 1;
  } else if (name == "fold") {
    options.folding = parse_folding(value);
  } else if (name == "keep" && lowered(value).starts_with("max:")) {
    options.keep = Keep::Greatest;
    options.greatest = value.substr(4);
  } else if (name == "keep") {
    options.keep = static_cast<Keep>(choose(name, value, {"first", "last", "max:COLUMN"}));
  } else if (name == "spare") {
    options.spared = parse_rows(name, value);
  } else if (name == "threshold") {
    options.steering.threshold = parse_threshold(value);
  } else if (name == "never-differ") {
    options.steering.never_differ = split_list(name, value);
  } else if (name == "same") {
    options.steering.same = parse_row_pairs(name, value);
  } else if (name == "different") {
    options.steering.different = parse_row_pairs(name, value);
  } else if (!options.reading.set(name, value)) {
    throw Error(Fault::WrongCall, "There is no option '{}'", name);
  }
}

}  // namespace

std::span<const OptionHelp> option_help() { return kOptionHelp; }

Options parse_options(const std::map<std::string, std::string>& given) {
  Options options;
  for (const auto& [name, value] : given) set_option(options, name, value);
  if (options.sought != Sought::Fuzzy && options.steering != Steering()) {
    throw Error(Fault::WrongCall,
                "threshold, never-differ, same and different need duplicates to be fuzzy");
  }
  options.reading.named = options.key;
  std::ranges::copy(options.ignore, std::back_inserter(options.reading.named));
  std::ranges::copy(options.steering.never_differ, std::back_inserter(options.reading.named));
  options.reading.named.insert(options.reading.named.end(), {options.id, options.greatest});
  if (!options.compares_letters()) options.reading.most_searched_bytes = size_t{4} << 20;
  return options;
}

}  // namespace reconciler::dedupe
