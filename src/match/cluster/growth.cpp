#include "cluster/growth.hpp"

#include <algorithm>

#include "support/sorting.hpp"

namespace reconciler::match {
namespace {

/// A refused join may succeed once its clusters have grown, which seldom takes more passes.
constexpr int kMostPasses = 3;
/// However well two clusters fit as wholes, one pair of their records must be likelier a match than
/// not.
constexpr double kLeastSupport = 1;
/// A record is likelier one more of a large entity than of a small one, up to this size.
constexpr double kLargestAttraction = 9;
/// A record's best few rivals are weighed, if they have at least this share of its own odds.
constexpr size_t kMostRivals = 3;
constexpr double kLeastRivalShare = 0.001;

}  // namespace

void Grower::grow(std::span<Edge> edges) {
  std::ranges::sort(edges, {},
                    [](const Edge& e) { return std::tuple(-e.odds, e.first, e.second); });
  index_edges(edges);
  const double least_odds = std::min(kLeastSupport, odds_of(shared_.threshold));
  for (int pass = 0; pass < kMostPasses; ++pass) {
    bool refused = false, grown_since = false;
    asked_.clear();
    for (const Edge& edge : edges) {
      if (edge.odds < least_odds) break;
      if (cluster_of(edge.first) == cluster_of(edge.second) || (refused && !is_new_question(edge)))
        continue;
      const double probability = edge.odds == kCertainOdds ? 1 : probability_of_join(edge);
      const bool joins = probability >= shared_.threshold;
      if (joins) join(edge, probability);
      grown_since |= joins && refused;
      refused |= !joins;
    }
    if (!grown_since) break;
  }

  asked_.clear();
  for (const Edge& edge : edges) {
    if (cluster_of(edge.first) == cluster_of(edge.second) || !is_new_question(edge)) continue;
    const auto probability =
        static_cast<float>(std::min(probability_of_join(edge), shared_.threshold));
    if (probability >= doubtful_from(shared_.threshold))
      doubtful.push_back({edge.first, edge.second, probability});
    for (const uint32_t record : {edge.first, edge.second}) {
      if (size_of(record) == 1)
        members_[record].confidence = std::min(members_[record].confidence, 1 - probability);
    }
  }
}

void Grower::index_edges(std::span<const Edge> edges) {
  directed_.clear();
  for (const auto& [first, second, odds] : edges) {
    directed_.push_back({first, second, odds});
    directed_.push_back({second, first, odds});
  }
  std::ranges::sort(directed_, {},
                    [](const Edge& e) { return std::tuple(e.first, -e.odds, e.second); });
  for (size_t i = directed_.size(); i-- > 0;) members_[directed_[i].first].first_edge = i;
}

std::span<const Edge> Grower::edges_of(uint32_t record) const {
  const auto rest = std::span(directed_).subspan(members_[record].first_edge);
  return {rest.begin(),
          std::ranges::find_if(rest, [&](const Edge& edge) { return edge.first != record; })};
}

/// The best edge between two clusters speaks for them, until one of them grows.
bool Grower::is_new_question(const Edge& edge) {
  const auto name = [&](uint32_t record) {
    return mix(packed(cluster_of(record), size_of(record)));
  };
  return asked_[(name(edge.first) + name(edge.second)) | 1]++ == 0;
}

bool Grower::are_barred(uint32_t a, uint32_t b) const {
  if (size_of(a) < size_of(b)) std::swap(a, b);
  return !shared_.marks.empty() &&
         shared_.marks[cluster_of(a)].clash_with(shared_.marks[cluster_of(b)]);
}

/// Whether every record of one cluster reaches the threshold with every record of the other.
bool Grower::are_all_linked(uint32_t a, uint32_t b) const {
  if (size_of(a) > size_of(b)) std::swap(a, b);
  const double least_odds = odds_of(shared_.threshold);
  const auto leads_there = [&](const Edge& edge) {
    return edge.odds >= least_odds && cluster_of(edge.second) == cluster_of(b);
  };
  for (uint32_t left = size_of(a); left > 0; --left, a = members_[a].next) {
    if (std::ranges::count_if(edges_of(a), leads_there) < size_of(b)) return false;
  }
  return true;
}

/// Adds a record and others of its cluster.
void Grower::delegate(uint32_t record, size_t most, Delegation& into) const {
  for (size_t left = std::min<size_t>(most, size_of(record)); left > 0; --left) {
    into.records[into.size++] = record;
    record = members_[record].next;
  }
}

Weighing Grower::weigh_wholes(Group a, Group b, size_t size_a, size_t size_b) const {
  std::array<Observation, kMaxFields> seen;
  shared_.observer.observe(a, b, seen.data());
  Weighing weighing = shared_.scorer.weigh(seen.data());
  // Between two groups it is the reverse, as a difference that both repeat is no slip. That holds
  // less for the name of a thing, which may have several.
  const auto counted = [](size_t size) {
    return std::min(static_cast<double>(size), kLargestAttraction);
  };
  weighing.match *= (counted(std::max(size_a, size_b)) + 1) /
                    (2 * std::pow(counted(std::min(size_a, size_b)), shared_.only_names ? 1 : 2));
  return weighing;
}

Weighing Grower::weigh_clusters(uint32_t a, uint32_t b) const {
  Delegation ours, theirs;
  delegate(a, Observer::kMostOfGroup, ours);
  delegate(b, Observer::kMostOfGroup, theirs);
  return weigh_wholes(ours, theirs, size_of(a), size_of(b));
}

double Grower::odds_of_join(const Edge& edge) const {
  if (are_barred(edge.first, edge.second)) return 0;
  if (size_of(edge.first) + size_of(edge.second) == 2 || are_all_linked(edge.first, edge.second))
    return edge.odds;
  const double odds = weigh_clusters(edge.first, edge.second).odds();
  // Without support, it stays below the threshold as surely as its best pair does.
  return edge.odds < kLeastSupport ? std::min(odds, edge.odds * odds_of(shared_.threshold)) : odds;
}

/// The odds that `suitor` goes with a cluster that `record` is barred from.
double Grower::best_instead_of(uint32_t record, uint32_t suitor) const {
  for (const Edge& edge : edges_of(suitor)) {
    const bool is_other = cluster_of(edge.second) != cluster_of(record) &&
                          cluster_of(edge.second) != cluster_of(suitor);
    if (is_other && are_barred(record, edge.second) && !are_barred(suitor, edge.second))
      return edge.odds / (1 + best_odds_but(edge.second, suitor));
  }
  return 0;
}

/// The odds of the best edge to any other record that is still alone.
double Grower::best_odds_but(uint32_t record, uint32_t but) const {
  for (const Edge& edge : edges_of(record)) {
    if (edge.second != but && size_of(edge.second) == 1) return edge.odds;
  }
  return 0;
}

/// The odds that `record` goes with a third cluster instead. One that would as readily join the two
/// together is no rival.
double Grower::strongest_rival(uint32_t record, uint32_t partner, double odds) const {
  std::array<uint32_t, kMostRivals + 2> seen = {cluster_of(record), cluster_of(partner)};
  size_t count = 2;
  double strongest = 0;
  for (const Edge& edge : edges_of(record)) {
    if (edge.odds < odds * kLeastRivalShare || count == seen.size()) break;
    if (std::count(seen.begin(), seen.begin() + count, cluster_of(edge.second)) > 0 ||
        are_barred(record, edge.second))
      continue;
    const bool excludes = are_barred(partner, edge.second);
    if (!excludes && are_all_linked(partner, edge.second)) continue;
    seen[count++] = cluster_of(edge.second);
    Delegation both, third;
    delegate(record, Observer::kMostOfGroup / 2, both);
    delegate(partner, Observer::kMostOfGroup / 2, both);
    delegate(edge.second, Observer::kMostOfGroup, third);
    const double instead = excludes ? best_instead_of(record, edge.second)
                                    : weigh_wholes(both, third, size_of(record) + size_of(partner),
                                                   size_of(edge.second))
                                          .odds();
    if (!excludes && instead > edge.odds) continue;
    const Weighing rival = weigh_clusters(record, edge.second);
    const double only_record = rival.odds() - (excludes ? 0 : instead);
    strongest = std::max(strongest, only_record * rival.others() / (1 + instead));
  }
  // A record that is surely of the partner's family is of no other, so both go against the same
  // odds.
  return strongest == 0 ? 0 : strongest / weigh_clusters(record, partner).others();
}

double Grower::probability_of_join(const Edge& edge) const {
  const double odds = odds_of_join(edge);
  if (probability_of(odds) < doubtful_from(shared_.threshold)) return probability_of(odds);
  return odds / (1 + odds + strongest_rival(edge.first, edge.second, odds) +
                 strongest_rival(edge.second, edge.first, odds));
}

void Grower::join(const Edge& edge, double probability) {
  uint32_t kept = cluster_of(edge.first), gone = cluster_of(edge.second);
  if (members_[kept].size < members_[gone].size) std::swap(kept, gone);
  const auto move = [&](uint32_t cluster) {
    for (uint32_t left = members_[cluster].size, record = cluster; left > 0;
         --left, record = members_[record].next) {
      members_[record].cluster = kept;
      members_[record].confidence =
          std::min(members_[record].confidence, static_cast<float>(probability));
    }
  };
  // The doubt is the smaller cluster's.
  if (members_[kept].size == members_[gone].size) move(kept);
  move(gone);
  members_[kept].size += members_[gone].size;
  std::swap(members_[kept].next, members_[gone].next);
  if (!shared_.marks.empty()) shared_.marks[kept].add(std::exchange(shared_.marks[gone], {}));
  links.push_back({edge.first, edge.second, static_cast<float>(probability)});
}

}  // namespace reconciler::match
