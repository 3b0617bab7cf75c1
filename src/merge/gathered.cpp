#include "gathered.hpp"

#include <span>

namespace reconciler::merge {
namespace {

size_t count_values(const rdf::Quads& quads) {
  rdf::Terms values;
  for (const rdf::Quad& quad : quads) values.push_back(quad.object);
  sort_unique(values);
  return values.size();
}

/// `added` is all that one resource gets for one predicate.
void gather(const Snapshot& snapshot, const Plan& plan, std::span<const rdf::Quad> added,
            rdf::Quads& gathered) {
  const rdf::Term& predicate = added.front().predicate;
  rdf::Quads quads;
  std::ranges::copy_if(snapshot.about(added.front().subject), std::back_inserter(quads),
                       [&](const rdf::Quad& quad) { return quad.predicate == predicate; });
  const size_t before = count_values(quads);
  std::erase_if(quads, [&](const rdf::Quad& quad) {
    return std::ranges::binary_search(plan.change.remove, quad) ||
           std::ranges::binary_search(plan.change.remove_last, quad);
  });
  quads.insert(quads.end(), added.begin(), added.end());
  const size_t after = count_values(quads);
  const bool is_chosen = added.front().subject == plan.master() &&
                         std::ranges::count(plan.chosen, predicate, &rdf::Quad::predicate) > 0;
  if (after <= before || (after == 1 && is_chosen)) return;
  std::ranges::sort(quads);
  gathered.insert(gathered.end(), quads.begin(), quads.end());
}

/// Most additions only repeat the one value that there is in another graph.
bool only_repeats(const Snapshot& snapshot, std::span<const rdf::Quad> added) {
  const rdf::Quad& first = added.front();
  return first.object == added.back().object &&
         std::ranges::any_of(snapshot.about(first.subject), [&](const rdf::Quad& had) {
           return had.predicate == first.predicate && had.object == first.object;
         });
}

}  // namespace

rdf::Quads find_gathered(const Snapshot& snapshot, const Plan& plan) {
  rdf::Quads gathered;
  const rdf::Quads& additions = plan.change.add;
  for (auto start = additions.begin(); start != additions.end();) {
    const auto end = std::find_if(start, additions.end(), [&](const rdf::Quad& quad) {
      return quad.subject != start->subject || quad.predicate != start->predicate;
    });
    const std::span added(std::exchange(start, end), end);
    if (std::ranges::count(plan.retired, added.front().subject, &Retirement::successor) > 0 &&
        !only_repeats(snapshot, added)) {
      gather(snapshot, plan, added, gathered);
    }
  }
  return gathered;
}

}  // namespace reconciler::merge
