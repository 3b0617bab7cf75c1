#pragma once

#include <filesystem>
#include <optional>

#include "reconciler/match/matcher.hpp"

/// How users steer a matching of files, the same for `match` and for fuzzy duplicates.
namespace reconciler::service {

/// All of `[match]`.
struct MatchSettings {
  static MatchSettings read(const config::Section& settings);

  /// Adds what one call asks for. Throws `WrongCall`.
  void steer(std::optional<double> threshold, const std::vector<std::string>& never_differ);

  match::Settings matcher;
  std::filesystem::path labels;  ///< Empty if there are none.
};

/// Matches under the run's decisions and the labels, with `model` if there is one.
match::Matching match_labelled(const match::Records& records, const MatchSettings& settings,
                               const std::optional<match::Model>& model, match::Run& run);

}  // namespace reconciler::service
