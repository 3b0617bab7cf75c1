#include "doubts.hpp"

#include <fmt/format.h>

namespace reconciler::service::view {
namespace {

constexpr std::string_view kSourcePrefix = "urn:reconciler:source:";

rdf::Term term_for(Serial source) {
  return rdf::Term::iri(fmt::format("{}{}", kSourcePrefix, source));
}

std::vector<state::ReviewOverlap> reviews_naming(state::State& state, const Serials& sources,
                                                 bool withdrawn_too = false) {
  rdf::Terms members;
  for (const Serial source : sources) members.push_back(term_for(source));
  return state.reviews.naming(members, withdrawn_too);
}

void renew_doubts(state::State& state, const std::vector<state::ReviewOverlap>& reviews,
                  const std::vector<Doubt>& doubts) {
  const auto topic_of = [](const Doubt& doubt) {
    return fmt::format("sources {} and {}", doubt.first, doubt.second);
  };
  std::set<std::string> wanted, present;
  for (const Doubt& doubt : doubts) wanted.insert(topic_of(doubt));
  state.database.transaction([&] {
    for (const state::ReviewOverlap& review : reviews) {
      present.insert(review.topic);
      if (review.status == state::ReviewStatus::Held && !wanted.contains(review.topic)) {
        state.reviews.remove(review.id);
      }
    }
    for (const Doubt& doubt : doubts) {
      if (present.contains(topic_of(doubt))) continue;
      state.reviews.add({.kind = std::string(kDoubtKind),
                         .topic = topic_of(doubt),
                         .note = {"doubtful", "These two sources may or may not be the same."},
                         .plan = {.members = {term_for(doubt.first), term_for(doubt.second)}}});
    }
  });
}

}  // namespace

void renew_all_doubts(state::State& state, const std::vector<Doubt>& doubts) {
  renew_doubts(state, state.reviews.of_kind(kDoubtKind), doubts);
}

void renew_doubts_among(state::State& state, const Serials& sources,
                        const std::vector<Doubt>& doubts) {
  if (sources.size() < 2) return;
  auto reviews = reviews_naming(state, sources);
  std::erase_if(reviews, [](const state::ReviewOverlap& review) { return review.shared < 2; });
  renew_doubts(state, reviews, doubts);
}

void drop_doubts_on(state::State& state, const Serials& sources, bool decided_too) {
  if (sources.empty()) return;
  state.database.transaction([&] {
    for (const state::ReviewOverlap& review : reviews_naming(state, sources, decided_too)) {
      if (decided_too || review.status == state::ReviewStatus::Held)
        state.reviews.remove(review.id);
    }
  });
}

void drop_held_doubts_on(state::State& state, const Serials& sources,
                         const std::function<bool(const Doubt&)>& is_settled) {
  state.database.transaction([&] {
    for (const state::ReviewOverlap& review : reviews_naming(state, sources)) {
      if (review.status == state::ReviewStatus::Held &&
          is_settled(doubt_in(state.reviews.find(review.id).value()))) {
        state.reviews.remove(review.id);
      }
    }
  });
}

Doubt doubt_in(const state::Review& review) {
  const auto serial = [&](size_t index) {
    return std::stoll(review.plan.members.at(index).name().substr(kSourcePrefix.size()));
  };
  return {serial(0), serial(1)};
}

}  // namespace reconciler::service::view
