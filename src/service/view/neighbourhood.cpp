#include "neighbourhood.hpp"

#include "constraints.hpp"
#include "reconciler/match/comparer.hpp"

namespace reconciler::service::view {
namespace {

/// The likes of at most this many sources are sought, nearest first, which bounds a write's time.
constexpr size_t kMostFollowed = 64;
/// The matcher passes over pairs well below its doubtful band, so they need not be read.
constexpr double kShareOfDoubt = 0.25;

using Sources = std::vector<state::Source>;

class NeighbourSearch {
 public:
  NeighbourSearch(state::ViewFile& file, const Catalog& catalog, const match::Settings& settings)
      : file_(file), catalog_(catalog), settings_(settings) {}

  Sources around(Sources seeds) && {
    for (state::Source& seed : seeds) take(std::move(seed));
    for (size_t next = 0; next < std::min(found_.size(), kMostFollowed);) {
      const size_t end = std::min(found_.size(), kMostFollowed);
      for (state::Source& like : likes_of(std::span(found_).subspan(next, end - next)))
        take(std::move(like));
      next = end;
    }
    return std::move(found_);
  }

 private:
  void take(state::Source source) {
    const int64_t master = source.master;
    if (serials_.insert(source.serial).second) found_.push_back(std::move(source));
    if (master == 0 || !masters_.insert(master).second) return;
    file_.sources.each_of_master(master, [&](state::Source&& mate) {
      if (serials_.insert(mate.serial).second) found_.push_back(std::move(mate));
    });
  }

  /// Those that are not found yet.
  Sources likes_of(std::span<const state::Source> sources) const {
    std::vector<Serials> candidates;
    std::map<Serial, state::Source> strangers;
    for (const state::Source& source : sources) {
      for (const Serial serial : candidates.emplace_back(catalog_.candidates_for(file_, source))) {
        if (serials_.contains(serial) || strangers.contains(serial)) continue;
        if (auto stranger = file_.sources.find(serial)) strangers[serial] = std::move(*stranger);
      }
    }
    if (strangers.empty()) return {};
    const Batch batch([&](const auto& visit) {
      for (const state::Source& source : sources) visit(state::Source(source));
      for (const auto& [serial, stranger] : strangers) visit(state::Source(stranger));
    });
    const match::Comparer comparer(batch.records(), catalog_.model,
                                   {.one_per_source = settings_.one_per_source});
    const double least = kShareOfDoubt * match::doubtful_from(settings_.threshold);
    Sources likes;
    for (size_t i = 0; i < sources.size(); ++i) {
      const uint32_t own = batch.row_of(sources[i].serial);
      for (const Serial serial : candidates[i]) {
        if (strangers.contains(serial) &&
            comparer.explain(own, batch.row_of(serial)).probability >= least) {
          likes.push_back(std::move(strangers.extract(serial).mapped()));
        }
      }
    }
    return likes;
  }

  state::ViewFile& file_;
  const Catalog& catalog_;
  const match::Settings& settings_;
  Sources found_;
  std::set<Serial> serials_;
  std::set<int64_t> masters_;
};

Serials serials_in(const Batch& batch) {
  Serials serials;
  for (const Batch::Member& member : batch.members()) serials.push_back(member.serial);
  return serials;
}

}  // namespace

Neighbourhood::Neighbourhood(state::ViewFile& file, const Catalog& catalog,
                             const match::Settings& settings, std::vector<state::Source> seeds)
    : batch(NeighbourSearch(file, catalog, settings).around(std::move(seeds))),
      serials(serials_in(batch)),
      clustering(match::cluster(batch.records(), catalog.model, settings,
                                run_obeying(file.decisions.naming(serials), batch))) {}

}  // namespace reconciler::service::view
