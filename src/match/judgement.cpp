#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "cluster/bars.hpp"
#include "reconciler/match/report.hpp"

namespace reconciler::match {
namespace {

std::vector<ScoredPair> path_between(const Clustering& clustering, uint32_t from, uint32_t to) {
  std::unordered_multimap<uint32_t, ScoredPair> links;
  for (const auto& [a, b, probability] : clustering.links) {
    if (clustering.cluster[a] != clustering.cluster[from]) continue;
    links.emplace(a, ScoredPair{b, a, probability});
    links.emplace(b, ScoredPair{a, b, probability});
  }
  std::unordered_map<uint32_t, ScoredPair> onward = {{to, {}}};
  for (std::vector<uint32_t> open = {to}; !open.empty();) {
    const auto [begin, end] = links.equal_range(open.back());
    open.pop_back();
    for (auto link = begin; link != end; ++link) {
      if (onward.emplace(link->second.first, link->second).second)
        open.push_back(link->second.first);
    }
  }
  std::vector<ScoredPair> path;
  for (uint32_t row = from; row != to; row = path.back().second) path.push_back(onward.at(row));
  return path;
}

std::string why_together(const Judgement& judgement, const Settings& settings, const Run& run) {
  const auto is_decided = [&](const ScoredPair& link) {
    return std::ranges::count(run.together, RowPair(link.first, link.second)) > 0 ||
           std::ranges::count(run.together, RowPair(link.second, link.first)) > 0;
  };
  if (judgement.path.empty() || judgement.pair.probability >= settings.threshold)
    return "They are in one cluster.";
  if (std::ranges::any_of(judgement.path, is_decided))
    return "They are in one cluster by a decision.";
  if (judgement.path.size() == 1)
    return "They are in one cluster, with the rest of which they fit.";
  return fmt::format("They are in one cluster through {} other {}, each of which matches the next.",
                     judgement.path.size() - 1, judgement.path.size() == 2 ? "record" : "records");
}

std::vector<uint32_t> rows_with(const Clustering& clustering, uint32_t row) {
  std::vector<uint32_t> rows;
  for (uint32_t other = 0; other < clustering.cluster.size(); ++other) {
    if (clustering.cluster[other] == clustering.cluster[row]) rows.push_back(other);
  }
  return rows;
}

}  // namespace

Judgement judge(const Records& records, const Matching& matching, const Settings& settings,
                const Run& run, uint32_t first, uint32_t second) {
  const auto& [model, clustering] = matching;
  const Comparer comparer(records, model, settings);
  Judgement result{comparer.explain(first, second),
                   clustering.cluster[first] == clustering.cluster[second]};
  if (result.together) {
    result.path = path_between(clustering, first, second);
    result.verdict = why_together(result, settings, run);
    return result;
  }
  const auto ours = rows_with(clustering, first), theirs = rows_with(clustering, second);
  const Bars bars(records, model.roles(), settings, run);
  std::string why;
  if (result.pair.probability < settings.threshold) {
    why = result.pair.objection;
  } else if (const auto bar = bars.marks_of(ours).clash_with(bars.marks_of(theirs))) {
    why = describe(*bar, settings.never_differ);
  } else if (comparer.explain(ours, theirs).probability < settings.threshold) {
    why = "the other records of their clusters disagree";
  } else {
    const auto keys = comparer.keys(first);
    why = std::ranges::find_first_of(keys, comparer.keys(second)) == keys.end()
              ? "they share no key by which candidates are found"
              : "one of them fits another record about as well";
  }
  result.verdict = fmt::format("They are in different clusters{}{}.", why.empty() ? "" : ": ", why);
  return result;
}

}  // namespace reconciler::match
