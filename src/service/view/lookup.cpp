// Ranks masters for a record that is not stored.

#include <nlohmann/json.hpp>

#include "../matching.hpp"
#include "catalog.hpp"
#include "golden.hpp"
#include "neighbourhood.hpp"
#include "posted.hpp"
#include "reconciler/service/view/reading.hpp"

namespace reconciler::service::view {
namespace {

struct Ranked {
  int64_t master;
  match::Explanation explanation;
};

/// Lower is better. Under a distance rule the score is a distance.
double rank_of(const match::Explanation& explanation, const match::Model& model) {
  return model.is_distance_rule() ? explanation.score : -explanation.score;
}

/// The `limit` best masters among those of the sources that `feed` gives, judged by those sources.
std::vector<Ranked> rank_masters(const state::Source& record, const Batch::Feed& feed,
                                 const match::Model& model, size_t limit) {
  const Batch batch([&](const auto& visit) {
    visit(state::Source(record));
    feed(visit);
  });
  const match::Comparer comparer(batch.records(), model);
  auto rows = batch.rows_by_master();
  const Rows own = std::move(rows.extract(record.master).mapped());
  std::vector<Ranked> ranked;
  for (const auto& [master, theirs] : rows) {
    match::Explanation explanation = comparer.explain(own, theirs);
    // Left out are those for which the fields, taken together, speak against a match.
    const bool plausible = model.is_distance_rule() || explanation.score > explanation.prior;
    if (plausible) ranked.push_back({master, std::move(explanation)});
  }
  std::ranges::stable_sort(ranked, {},
                           [&](const Ranked& it) { return rank_of(it.explanation, model); });
  ranked.resize(std::min(ranked.size(), limit));
  return ranked;
}

std::vector<Ranked> rank_candidates(state::ViewFile& file, const state::Source& record,
                                    const Serials& candidates, const match::Model& model,
                                    size_t limit) {
  const auto each_candidate = [&](const auto& visit) {
    for (const Serial serial : candidates) {
      if (auto source = file.sources.find(serial)) visit(std::move(*source));
    }
  };
  const auto likeliest = rank_masters(record, each_candidate, model, 2 * limit);
  const auto each_of_their_sources = [&](const auto& visit) {
    for (const Ranked& ranked : likeliest) file.sources.each_of_master(ranked.master, visit);
  };
  return rank_masters(record, each_of_their_sources, model, limit);
}

/// What storing the record would do: "match" for the masters that it would join, and "doubtful" for
/// those that a review would ask about, or that it would split.
std::map<int64_t, std::string> judge_masters(SingleView& view, const Catalog& catalog,
                                             const state::Source& record) {
  const Neighbourhood near(view.reader, catalog, view.settings, {record});
  const Batch& batch = near.batch;
  const match::Clustering& clustering = near.clustering;
  const uint32_t own = clustering.cluster[batch.row_of(record.serial)];
  std::map<int64_t, std::string> judgements;
  for (const auto& [first, second, probability] : clustering.doubtful) {
    if (clustering.cluster[first] == own) judgements[batch[second].master] = "doubtful";
    if (clustering.cluster[second] == own) judgements[batch[first].master] = "doubtful";
  }
  for (const auto& [master, rows] : batch.rows_by_master()) {
    const auto joins = [&](uint32_t row) { return clustering.cluster[row] == own; };
    if (std::ranges::any_of(rows, joins))
      judgements[master] = std::ranges::all_of(rows, joins) ? "match" : "doubtful";
  }
  return judgements;
}

}  // namespace

std::vector<std::string> look_up(SingleView& view, std::string_view bytes, size_t limit) {
  state::Source record = unstored_source(bytes);
  record.renaming = view.reader.columns.any_renaming();
  const auto catalog = view.catalog();
  if (!catalog) return {};
  state::ViewFile& file = view.reader;
  std::vector<std::string> masters;
  file.database.transaction([&] {
    const auto rank = [&](const Serials& candidates) {
      return rank_candidates(file, record, candidates, catalog->model, limit);
    };
    auto ranked = rank(catalog->candidates_for(file, record));
    if (ranked.empty()) ranked = rank(catalog->sharing_a_value(record));
    const auto judgements = judge_masters(view, *catalog, record);
    for (const auto& [master, explanation] : ranked) {
      nlohmann::ordered_json more = describe_evidence(explanation);
      more["judgement"] = judgements.contains(master) ? judgements.at(master) : "different";
      masters.push_back(Golden(file, catalog->rules, master).json(more));
    }
  });
  return masters;
}

}  // namespace reconciler::service::view
