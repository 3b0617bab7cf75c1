#include "cluster/neighbourhood.hpp"

#include <algorithm>
#include <cmath>
#include <memory_resource>

// Clusters grow from the surest links down, and two are joined only if their pooled values match as
// a whole, so one ambiguous record cannot chain them. Each unit is then taken out and put where it
// is likeliest, or left alone if no place is likelier than all others together.
namespace reconciler::match {
namespace {

constexpr double kSureScore = 9, kLikelyScore = 3, kUnlikelyScore = -2;
constexpr double kDoubtfulBelow = 0.9;
constexpr int kMostRounds = 3;

double odds_of(double score) { return std::exp(std::min(score, 300.0)); }

void list_units(std::span<const Edge> edges, std::vector<uint32_t>& names) {
  names.clear();
  for (const Edge& edge : edges) {
    names.push_back(edge.first);
    names.push_back(edge.second);
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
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
  Neighbourhood(const Ground& ground, std::span<Edge> edges, std::span<const uint32_t> names)
      : ground_(ground),
        edges_(renumbered(edges, names)),
        names_(names),
        links_(names_.size(),
               [&](auto put) {
                 for (const auto& [first, second, score] : edges) {
                   put(first, Link{second, score});
                   put(second, Link{first, score});
                 }
               }),
        confidence_(names_.size(), 1, &memory_) {
    clusters_.reserve(names_.size());
    cluster_of_.resize(names_.size());
    for (uint32_t unit = 0; unit < names_.size(); ++unit) put(unit, new_cluster());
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

  void report(std::span<Placement> placements, std::vector<DoubtfulPair>& doubtful) const {
    for (uint32_t unit = 0; unit < names_.size(); ++unit) {
      placements[names_[unit]] = {names_[clusters_[cluster_of_[unit]].units[0]], confidence_[unit]};
    }
    doubtful.insert(doubtful.end(), doubtful_.begin(), doubtful_.end());
  }

 private:
  struct Link {
    uint32_t unit;
    float score;
  };
  struct Cluster {
    std::pmr::vector<uint32_t> records;
    std::pmr::vector<uint32_t> units;
    uint64_t signature = 0;  ///< Tells its set of units from any other.
  };
  struct Option {
    uint32_t cluster;
    Link link;  ///< The unit's best link into it.
    double odds;
  };

  Group records_of(uint32_t unit) const { return ground_.units[names_[unit]]; }

  uint32_t new_cluster() {
    clusters_.push_back(
        {std::pmr::vector<uint32_t>(&memory_), std::pmr::vector<uint32_t>(&memory_)});
    return clusters_.size() - 1;
  }

  bool may_join(Group a, Group b) const {
    if (ground_.bars.empty()) return true;
    for (const uint32_t record : a) {
      for (const uint32_t other : b) {
        if (ground_.bars.between(ground_.records.row_of(record), ground_.records.row_of(other)))
          return false;
      }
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
  std::span<const Option> options_for(uint32_t unit) {
    options_.clear();
    const Group records = records_of(unit);
    for (const Link& link : links_[unit]) {
      const uint32_t index = cluster_of_[link.unit];
      if (std::ranges::count(options_, index, &Option::cluster) > 0) continue;
      const Cluster& cluster = clusters_[index];
      const double total =
          score(cluster.records, records, mix(cluster.signature) + mix(mix(unit)), link.score) +
          ground_.scorer.size_prior(cluster.records.size(), records.size());
      options_.push_back({index, link, odds_of(total)});
    }
    return options_;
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

    const bool joins = best.odds / total > ground_.threshold;
    confidence_[unit] = (joins ? best.odds : 1) / total;
    uint32_t into = best.cluster;
    if (!joins) into = clusters_[home].units.empty() ? home : new_cluster();
    put(unit, into);
    return into != home;
  }

  void note_doubt(uint32_t unit, uint32_t other, double probability) {
    if (probability < doubtful_from(ground_.threshold) ||
        probability >= std::max(kDoubtfulBelow, ground_.threshold))
      return;
    doubtful_.push_back({ground_.records.row_of(names_[unit]),
                         ground_.records.row_of(names_[other]), static_cast<float>(probability)});
  }

  // Most neighbourhoods are so small that allocating would be much of their cost.
  std::array<std::byte, 4096> first_memory_;
  std::pmr::monotonic_buffer_resource memory_{first_memory_.data(), first_memory_.size()};

  const Ground& ground_;
  std::span<Edge> edges_;
  std::span<const uint32_t> names_;
  Buckets<Link> links_;  ///< By unit, the best first.
  std::pmr::vector<float> confidence_;
  std::pmr::vector<Cluster> clusters_{&memory_};
  std::pmr::vector<uint32_t> cluster_of_{&memory_};
  std::pmr::vector<Option> options_{&memory_};
  std::pmr::unordered_map<uint64_t, double> scores_{&memory_};
  std::pmr::vector<DoubtfulPair> doubtful_{&memory_};
};

/// Most neighbourhoods are plainly one entity, with a sure link between every two units.
bool is_plain(const Ground& ground, const Part& part) {
  return ground.bars.empty() && part.edges.size() == size_t{part.units} * (part.units - 1) / 2 &&
         std::ranges::all_of(part.edges, [](const Edge& edge) { return edge.score > kSureScore; });
}

}  // namespace

std::vector<DoubtfulPair> cluster_neighbourhoods(const Ground& ground, std::span<const Part> parts,
                                                 std::span<Placement> placements) {
  std::vector<std::span<Edge>> open;
  std::vector<uint32_t> names, open_names;
  std::vector<size_t> starts = {0};
  for (const Part& part : parts) {
    if (is_plain(ground, part)) {
      for (const Edge& edge : part.edges)
        placements[edge.first].cluster = placements[edge.second].cluster = part.first_unit;
      continue;
    }
    list_units(part.edges, names);
    open.push_back(part.edges);
    open_names.insert(open_names.end(), names.begin(), names.end());
    starts.push_back(open_names.size());
  }

  constexpr size_t kFetchedTogether = 16;
  const auto names_in = [&](size_t from, size_t count) {
    return Group(open_names.data() + starts[from],
                 open_names.data() + starts[std::min(from + count, open.size())]);
  };
  std::vector<DoubtfulPair> doubtful;
  for (size_t i = 0; i < open.size(); ++i) {
    if (i % kFetchedTogether == 0) {
      for (const uint32_t unit : names_in(i, kFetchedTogether)) prefetch(ground.units[unit].data());
      ground.records.prefetch_all(names_in(i, kFetchedTogether));
    }
    Neighbourhood neighbourhood(ground, open[i], names_in(i, 1));
    neighbourhood.solve();
    neighbourhood.report(placements, doubtful);
  }
  return doubtful;
}

}  // namespace reconciler::match
