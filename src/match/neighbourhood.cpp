#include "neighbourhood.hpp"

#include <algorithm>
#include <cmath>

// Clusters grow from the surest links down, and two are joined only if their pooled values match as
// a whole, so one ambiguous record cannot chain them. Each unit is then taken out and put where it
// is likeliest, or left alone if no place is likelier than all others together.
namespace reconciler::match {
namespace {

constexpr double kSureScore = 9, kLikelyScore = 3, kUnlikelyScore = -2;
constexpr double kDoubtfulFrom = 0.1;
constexpr double kDoubtfulBelow = 0.9;
constexpr int kMostRounds = 3;

double odds_of(double score) { return std::exp(std::min(score, 300.0)); }

std::vector<uint32_t> units_in(std::span<const Edge> edges) {
  std::vector<uint32_t> names;
  names.reserve(edges.size() * 2);
  for (const Edge& edge : edges) {
    names.push_back(edge.first);
    names.push_back(edge.second);
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

/// Sorts the edges, best first, and gives their units by their place in `names`.
std::span<Edge> renumbered(std::span<Edge> edges, std::span<const uint32_t> names) {
  std::ranges::sort(edges, {},
                    [](const Edge& e) { return std::tuple(-e.score, e.first, e.second); });
  for (Edge& edge : edges) {
    edge.first = std::ranges::lower_bound(names, edge.first) - names.begin();
    edge.second = std::ranges::lower_bound(names, edge.second) - names.begin();
  }
  return edges;
}

class Neighbourhood {
 public:
  Neighbourhood(const Ground& ground, std::span<Edge> edges, std::vector<uint32_t> names)
      : ground_(ground),
        edges_(renumbered(edges, names)),
        names_(std::move(names)),
        links_(names_.size(),
               [&](auto put) {
                 for (const auto& [first, second, score] : edges) {
                   put(first, Link{second, score});
                   put(second, Link{first, score});
                 }
               }),
        confidence_(names_.size(), 1) {
    clusters_.reserve(names_.size());
    cluster_of_.reserve(names_.size());
    for (const uint32_t name : names_) ground.records.prefetch_cells(name);
    for (uint32_t unit = 0; unit < names_.size(); ++unit) {
      if (names_.size() > 2) ground.records.prefetch_values(names_[unit]);
      const Group records = records_of(unit);
      clusters_.push_back({{records.begin(), records.end()}, {unit}, mix(unit)});
      cluster_of_.push_back(unit);
    }
  }

  void solve() {
    for (const double threshold : {kSureScore, kLikelyScore}) join_clusters(threshold, false);
    for (int round = 0; round < kMostRounds; ++round) {
      join_clusters(0, true);
      doubtful_.clear();
      bool moved = false;
      for (uint32_t unit = 0; unit < names_.size(); ++unit) moved |= place(unit);
      if (!moved) break;
    }
  }

  std::vector<DoubtfulPair> report(std::span<Placement> placements) {
    for (uint32_t unit = 0; unit < names_.size(); ++unit) {
      placements[names_[unit]] = {names_[clusters_[cluster_of_[unit]].units[0]], confidence_[unit]};
    }
    return std::move(doubtful_);
  }

 private:
  struct Link {
    uint32_t unit;
    float score;
  };
  struct Cluster {
    std::vector<uint32_t> records;
    std::vector<uint32_t> units;
    uint64_t signature = 0;  ///< Tells its set of units from any other.
  };
  struct Option {
    uint32_t cluster;
    Link link;  ///< The unit's best link into it.
    double odds;
  };

  Group records_of(uint32_t unit) const { return ground_.units[names_[unit]]; }

  bool may_join(Group a, Group b) const {
    if (ground_.apart.empty() && !ground_.one_per_source) return true;
    for (const uint32_t record : a) {
      const auto [begin, end] = ground_.apart.equal_range(record);
      for (auto other = begin; other != end; ++other) {
        if (std::ranges::count(b, other->second) > 0) return false;
      }
      const auto same_source = [&](uint32_t other) {
        return ground_.records.source(other) == ground_.records.source(record);
      };
      if (ground_.one_per_source && std::ranges::any_of(b, same_source)) return false;
    }
    return true;
  }

  /// `signature` names the two groups, and `link` is the score of an edge between them.
  double score(Group a, Group b, uint64_t signature, double link) {
    if (!may_join(a, b)) return -std::numeric_limits<double>::infinity();
    if (a.size() + b.size() == 2) return link;
    const auto [known, added] = scores_.try_emplace(signature);
    if (added) known->second = ground_.scorer.score(a, b);
    return known->second;
  }

  /// Whether every unit of one cluster has a sure link to every unit of the other.
  bool all_surely_linked(uint32_t from, uint32_t into) const {
    return std::ranges::all_of(clusters_[from].units, [&](uint32_t unit) {
      const size_t sure = std::ranges::count_if(links_[unit], [&](const Link& link) {
        return link.score > kSureScore && cluster_of_[link.unit] == into;
      });
      return sure == clusters_[into].units.size();
    });
  }

  void join_clusters(double threshold, bool by_size) {
    for (const Edge& edge : edges_) {
      uint32_t into = cluster_of_[edge.first], from = cluster_of_[edge.second];
      if (into == from) continue;
      if (clusters_[into].records.size() < clusters_[from].records.size()) std::swap(into, from);
      const Cluster &a = clusters_[into], &b = clusters_[from];
      const auto pooled_score = [&] {
        const double prior =
            by_size ? ground_.scorer.size_prior(a.records.size(), b.records.size()) : 0;
        return score(a.records, b.records, mix(a.signature) + mix(b.signature), edge.score) + prior;
      };
      if (!may_join(a.records, b.records)) continue;
      if (!(edge.score > kSureScore && all_surely_linked(from, into)) &&
          pooled_score() <= threshold) {
        continue;
      }
      for (const uint32_t unit : std::exchange(clusters_[from], {}).units) put(unit, into);
    }
  }

  void put(uint32_t unit, uint32_t into) {
    Cluster& cluster = clusters_[into];
    const Group records = records_of(unit);
    cluster.records.insert(cluster.records.end(), records.begin(), records.end());
    cluster.units.push_back(unit);
    cluster.signature += mix(unit);
    cluster_of_[unit] = into;
  }

  void take_out(uint32_t unit) {
    Cluster& cluster = clusters_[cluster_of_[unit]];
    const Group records = records_of(unit);
    const auto first = std::ranges::find(cluster.records, records[0]);
    cluster.records.erase(first, first + records.size());
    std::erase(cluster.units, unit);
    cluster.signature -= mix(unit);
  }

  /// Whether a unit is sure of its cluster, and has no link worth following to another.
  bool is_settled(uint32_t unit) const {
    const auto links = links_[unit];
    const auto leads_away = [&](const Link& link) {
      return link.score > kUnlikelyScore && cluster_of_[link.unit] != cluster_of_[unit];
    };
    return links[0].score > kSureScore && std::ranges::none_of(links, leads_away);
  }

  /// The clusters that a unit, having been taken out of its own, has links to.
  std::vector<Option> options_for(uint32_t unit) {
    std::vector<Option> options;
    const Group records = records_of(unit);
    for (const Link& link : links_[unit]) {
      const uint32_t index = cluster_of_[link.unit];
      if (std::ranges::count(options, index, &Option::cluster) > 0) continue;
      const Cluster& cluster = clusters_[index];
      const double total =
          score(cluster.records, records, mix(cluster.signature) + mix(mix(unit)), link.score) +
          ground_.scorer.size_prior(cluster.records.size(), records.size());
      options.push_back({index, link, odds_of(total)});
    }
    return options;
  }

  /// Gives whether the unit moved.
  bool place(uint32_t unit) {
    if (is_settled(unit)) {
      confidence_[unit] = 1;
      return false;
    }
    const uint32_t home = cluster_of_[unit];
    take_out(unit);
    const auto options = options_for(unit);
    const Option best = *std::ranges::max_element(options, {}, &Option::odds);
    double total = 1;
    for (const Option& option : options) total += option.odds;
    for (const Option& option : options) note_doubt(unit, option.link.unit, option.odds / total);

    const bool joins = best.odds / total > 0.5;
    confidence_[unit] = (joins ? best.odds : 1) / total;
    uint32_t into = best.cluster;
    if (!joins) into = clusters_[home].units.empty() ? home : clusters_.size();
    if (into == clusters_.size()) clusters_.emplace_back();
    put(unit, into);
    return into != home;
  }

  void note_doubt(uint32_t unit, uint32_t other, double probability) {
    if (probability < kDoubtfulFrom || probability >= kDoubtfulBelow) return;
    doubtful_.push_back({ground_.records.row_of(names_[unit]),
                         ground_.records.row_of(names_[other]), static_cast<float>(probability)});
  }

  const Ground& ground_;
  std::span<Edge> edges_;
  std::vector<uint32_t> names_;
  Buckets<Link> links_;  ///< By unit, the best first.
  std::vector<float> confidence_;
  std::vector<Cluster> clusters_;
  std::vector<uint32_t> cluster_of_;
  std::unordered_map<uint64_t, double> scores_;
  std::vector<DoubtfulPair> doubtful_;
};

}  // namespace

std::vector<DoubtfulPair> cluster_neighbourhood(const Ground& ground, std::span<Edge> edges,
                                                std::span<Placement> placements) {
  auto names = units_in(edges);
  // Most neighbourhoods are plainly one entity, with a sure link between every two units.
  const bool plain =
      ground.apart.empty() && !ground.one_per_source &&
      edges.size() == names.size() * (names.size() - 1) / 2 &&
      std::ranges::all_of(edges, [](const Edge& edge) { return edge.score > kSureScore; });
  if (plain) {
    for (const uint32_t unit : names) placements[unit].cluster = names[0];
    return {};
  }
  Neighbourhood neighbourhood(ground, edges, std::move(names));
  neighbourhood.solve();
  return neighbourhood.report(placements);
}

}  // namespace reconciler::match
