#include "reconciler/golden/labels.hpp"

#include <algorithm>
#include <array>

#include "reconciler/base/error.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::golden {
namespace {

// With what spreadsheets make of true and false in the languages of the headers.
constexpr auto kYes = std::to_array<std::string_view>(
    {"yes", "y", "true", "1", "ja", "waar", "oui", "vrai", "wahr", "si", "verdadero"});
constexpr auto kNo = std::to_array<std::string_view>(
    {"no", "n", "false", "0", "nee", "onwaar", "non", "faux", "nein", "falsch", "falso"});

class LabelTable {
 public:
  explicit LabelTable(const std::filesystem::path& path) : file_(path), table_(file_) {}

  void add_to(match::Run& run, const Names& names) const {
    const size_t first = column("first"), second = column("second"), same = column("same");
    std::vector<size_t> judged;
    std::vector<std::string_view> wanted;
    for (size_t row = 0; row < table_.size(); ++row) {
      if (cell(row, same).empty()) continue;
      judged.push_back(row);
      wanted.insert(wanted.end(), {name_in(row, first), name_in(row, second)});
    }
    const auto found = names.rows_named(wanted);
    for (size_t i = 0; i < judged.size(); ++i) {
      const auto record = [&](size_t place) {
        if (found[place].size() == 1) return found[place][0];
        table_.reader().require_utf8();
        fail(judged[i], naming_problem(wanted[place], found[place]));
      };
      const match::RowPair pair{record(2 * i), record(2 * i + 1)};
      if (pair.first == pair.second) fail(judged[i], "first and second are one record");
      (says_yes(judged[i], same) ? run.together : run.apart).push_back(pair);
    }
  }

 private:
  size_t column(std::string_view name) const {
    if (const auto found = table_.layout().find(name)) return *found;
    throw Error(Fault::BadInput, "{} has no column '{}'; labels need first, second and same",
                file_.name(), name);
  }

  std::string_view cell(size_t row, size_t column) const {
    return table::trimmed(table_.cell(row, column));
  }

  /// Without the apostrophe that kept it from running as a formula.
  std::string_view name_in(size_t row, size_t column) const {
    const std::string_view name = cell(row, column);
    return name.starts_with('\'') && name.find_first_of("=+-@") == 1 ? name.substr(1) : name;
  }

  bool says_yes(size_t row, size_t column) const {
    const std::string word = text::fold(cell(row, column), {.letter_case = true, .accents = true});
    if (std::ranges::count(kYes, word) > 0) return true;
    if (std::ranges::count(kNo, word) > 0) return false;
    fail(row, fmt::format("same must be yes, no or blank, not '{}'", cell(row, column)));
  }

  [[noreturn]] void fail(size_t row, std::string_view problem) const {
    table_.reader().fail(table_.raw(row).data(), problem);
  }

  InputFile file_;
  table::Table table_;
};

}  // namespace

void read_labels(const std::filesystem::path& path, const Names& names, match::Run& run) {
  LabelTable(path).add_to(run, names);
}

void refuse_contradictions(const match::Run& run, const match::Clustering& clustering,
                           const Names& names) {
  for (const auto& [first, second] : run.apart) {
    if (clustering.cluster[first] != clustering.cluster[second]) continue;
    throw Error(Fault::BadInput,
                "{} and {} are labelled different, but other labels make them the same",
                names.of(first), names.of(second));
  }
}

}  // namespace reconciler::golden
