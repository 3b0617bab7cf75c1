#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reconciler/table/read_options.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::dedupe {

enum class Action { Flag, Remove, Report, Group, Extract };
enum class Sought { All, Strict, Partial, Fuzzy };
enum class Keep { First, Last, Greatest };

/// What a user adds to the settings of a fuzzy search.
struct Steering {
  using Pairs = std::vector<std::pair<uint32_t, uint32_t>>;  ///< Of rows, from 0.

  std::optional<double> threshold;
  std::vector<std::string> never_differ;
  Pairs same;
  Pairs different;

  bool operator==(const Steering&) const = default;
};

struct Options {
  Action action = Action::Flag;
  Sought sought = Sought::All;
  std::vector<std::string> key;  ///< Empty for Darwin Core's.
  std::string id;                ///< Empty for `id`, else `occurrenceID`.
  std::vector<std::string> ignore;
  bool blanks_match = false;
  text::Folding folding;
  Keep keep = Keep::First;
  std::string greatest;          ///< The column for `Keep::Greatest`.
  std::vector<uint32_t> spared;  ///< Rows, from 0, that are no duplicates whatever is found.
  table::ReadOptions reading;
  Steering steering;
  size_t most_rows = 4'000'000'000;
  bool needs_ids = true;  ///< Removing without a report can save their memory.

  /// If not, the duplicates are the same whichever encoding the bytes are taken for.
  bool compares_letters() const {
    return sought == Sought::Fuzzy || folding.letter_case || folding.accents || folding.spacing;
  }
};

using table::OptionHelp;

/// Without `table::kReadOptions`, which `parse_options` takes too.
std::span<const OptionHelp> option_help();

/// Throws `WrongCall` for an unknown name or a wrong value.
Options parse_options(const std::map<std::string, std::string>& given);

}  // namespace reconciler::dedupe
