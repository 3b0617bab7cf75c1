#include "doubts.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "catalog.hpp"
#include "reconciler/match/comparer.hpp"

namespace reconciler::service::view {
namespace {

using state::ReviewStatus;

constexpr std::string_view kSourcePrefix = "urn:reconciler:source:";
const merge::Hold kDoubtful = {"doubtful", "These two sources may or may not be the same."};
const merge::Hold kMoreInCommon = {"new-evidence",
                                   "They were kept apart, but have more in common since."};

rdf::Term term_for(Serial source) {
  return rdf::Term::iri(fmt::format("{}{}", kSourcePrefix, source));
}

std::vector<state::ReviewOverlap> reviews_naming(state::State& state, const Serials& sources,
                                                 bool withdrawn_too = false) {
  rdf::Terms members;
  for (const Serial source : sources) members.push_back(term_for(source));
  return state.reviews.naming(members, withdrawn_too);
}

/// Changes with what the sources say, and with which of them are together.
std::string version_of(std::vector<state::Source> sources) {
  std::ranges::sort(sources, {}, &state::Source::serial);
  std::string text;
  for (const state::Source& source : sources) {
    text += fmt::format("{} {} {}\n", source.serial, source.master == sources.front().master,
                        source.document);
  }
  return fmt::format("{:x}", rdf::hash_of(text));
}

}  // namespace

Doubts::Masters Doubts::masters_of(const Doubt& doubt) {
  const int64_t a = file_.masters.master_of(doubt.first), b = file_.masters.master_of(doubt.second);
  return {std::min(a, b), std::max(a, b)};
}

std::vector<state::Source> Doubts::sources_of(const Masters& masters) {
  std::vector<state::Source> sources;
  for (const int64_t master : std::set{masters.first, masters.second}) {
    file_.sources.each_of_master(master,
                                 [&](state::Source&& it) { sources.push_back(std::move(it)); });
  }
  return sources;
}

/// The one that is held already, if it shows the same. 0 if a source is gone.
int64_t Doubts::hold(const Doubt& doubt, merge::Hold note) {
  const Masters masters = masters_of(doubt);
  if (masters.first == 0) return 0;
  return state_.reviews.add({.kind = std::string(kDoubtKind),
                             .topic = fmt::format("sources {} and {}", doubt.first, doubt.second),
                             .note = std::move(note),
                             .plan = {.members = {term_for(doubt.first), term_for(doubt.second)}},
                             .version = version_of(sources_of(masters))});
}

/// Whether the masters agree in a field in which they did not at the rejection, and that is an
/// identifier or would make them a match. A rejection's version lists the fields that did agree.
bool Doubts::has_new_evidence(const state::Review& rejection) {
  const Masters masters = masters_of(doubt_in(rejection));
  if (masters.first == 0 || masters.first == masters.second) return false;
  std::vector<state::Source> sources = sources_of(masters);
  const std::string version = version_of(sources);
  auto known = nlohmann::json::parse(rejection.version.empty() ? "{}" : rejection.version);
  if (known.value("masters", "") == version) return false;

  const auto catalog = view_.catalog();
  const Batch batch(std::move(sources));
  auto rows = batch.rows_by_master();
  const match::Explanation now = match::Comparer(batch.records(), catalog->model, view_.settings)
                                     .explain(rows[masters.first], rows[masters.second]);
  const auto is_identifier = [&](const std::string& field) {
    return std::ranges::any_of(catalog->model.roles(), [&](const match::ColumnRole& it) {
      return it.column == field && it.role == match::Role::Identifier;
    });
  };
  auto agreed = known.value("agreed", std::set<std::string>());
  for (const match::FieldEvidence& evidence : now.fields) {
    if (evidence.agreement != "same" || agreed.contains(evidence.field)) continue;
    if (known.empty()) {
      agreed.insert(evidence.field);
    } else if (now.probability >= view_.settings.threshold || is_identifier(evidence.field)) {
      return true;
    }
  }
  known = {{"masters", version}, {"agreed", agreed}};
  state_.reviews.set_version(rejection.id, known.dump());
  return false;
}

void Doubts::renew(const std::vector<state::ReviewOverlap>& reviews,
                   const std::vector<Doubt>& doubts, const Stays& stays) {
  const auto renew_reviews = [&] {
    std::map<Doubt, merge::Hold> wanted;
    for (const Doubt& doubt : doubts) wanted[doubt] = kDoubtful;
    std::map<Doubt, int64_t> held;
    std::map<Masters, state::Review> rejections;  // The latest knew the most.
    for (const state::ReviewOverlap& overlap : reviews) {
      state::Review review = state_.reviews.find(overlap.id).value();
      const Doubt doubt = doubt_in(review);
      if (review.status == ReviewStatus::Accepted) {
        wanted.erase(doubt);
      } else if (review.status == ReviewStatus::Rejected) {
        rejections[masters_of(doubt)] = std::move(review);
      } else {
        held[doubt] = review.id;
        const Masters masters = masters_of(doubt);
        if (review.version.empty())
          state_.reviews.set_version(review.id, version_of(sources_of(masters)));
        if (stays(overlap) && masters.first != masters.second) wanted.try_emplace(doubt, kDoubtful);
      }
    }
    std::erase_if(wanted,
                  [&](const auto& it) { return rejections.contains(masters_of(it.first)); });
    for (const auto& [masters, rejection] : rejections) {
      if (has_new_evidence(rejection)) wanted[doubt_in(rejection)] = kMoreInCommon;
    }
    for (const auto& [doubt, id] : held) {
      if (!wanted.contains(doubt) || masters_of(doubt).first == 0) state_.reviews.supersede(id);
    }
    for (const auto& [doubt, note] : wanted) hold(doubt, note);
  };
  // Locks are taken in one order everywhere: the view's file first.
  file_.database.transaction([&] { state_.database.transaction(renew_reviews); });
}

void Doubts::renew_all(const std::vector<Doubt>& doubts) {
  renew(state_.reviews.of_kind(kDoubtKind), doubts, [](const auto&) { return false; });
}

void Doubts::renew_among(const Serials& sources, const std::vector<Doubt>& doubts) {
  const auto reviews = reviews_naming(state_, sources);
  if (reviews.empty() && doubts.empty()) return;
  renew(reviews, doubts, [](const state::ReviewOverlap& review) { return review.shared < 2; });
}

void Doubts::ask_again(int64_t id) {
  const auto review = state_.reviews.find(id);
  if (!review) return;
  const Masters masters = masters_of(doubt_in(*review));
  if (masters.first == masters.second) return;
  for (const auto& other : reviews_naming(state_, file_.masters.members(masters.first))) {
    if (masters_of(doubt_in(state_.reviews.find(other.id).value())) == masters) return;
  }
  hold(doubt_in(*review), kDoubtful);
}

void Doubts::catch_up() {
  renew(state_.reviews.of_kind(kDoubtKind), {}, [](const auto&) { return true; });
}

state::Review Doubts::find_unchanged(int64_t id) {
  const state::Review review = view_.work.reviews.find_held(id);
  const Doubt doubt = doubt_in(review);
  if (review.version != version_of(sources_of(masters_of(doubt))) && hold(doubt, review.note) == 0)
    state_.reviews.supersede(id);
  return view_.work.reviews.find_held(id);
}

void drop_doubts_on(state::State& state, const Serials& sources, bool decided_too) {
  if (sources.empty()) return;
  state.database.transaction([&] {
    for (const state::ReviewOverlap& review : reviews_naming(state, sources, decided_too)) {
      if (decided_too) {
        state.reviews.remove(review.id);
      } else if (review.status == ReviewStatus::Held) {
        state.reviews.supersede(review.id);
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
