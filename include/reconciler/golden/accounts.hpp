#pragma once

#include <string>

#include "reconciler/golden/names.hpp"
#include "reconciler/match/report.hpp"

/// The matcher's accounts of its result, as text for a person.
namespace reconciler::golden {

std::string report_text(const match::Report& report, const match::Matching& matching,
                        const match::Settings& settings, const Names& names);

std::string judgement_text(const match::Judgement& judgement, const match::Model& model,
                           const match::Settings& settings, const Names& names);

}  // namespace reconciler::golden
