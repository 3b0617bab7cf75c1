#include "reconciler/service/registry/lookalikes.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "../matching.hpp"
#include "person_table.hpp"
#include "reconciler/match/matcher.hpp"
#include "reconciler/service/registry/describe.hpp"
#include "reconciler/telemetry/metrics.hpp"
#include "verdicts.hpp"

namespace reconciler::service {
namespace {

const std::string kLookalikeJob = "look-alikes";
constexpr size_t kPersonsPerRead = 2000;
constexpr size_t kSuggestionsPerTurn = 200;
/// A person is compared with at most this many others of their cluster.
constexpr size_t kMostPartners = 20;

struct Suggestion {
  uint32_t partner;  ///< Has the valid key, if either has.
  uint32_t keyless;
  match::Explanation explanation;
};

class LookalikeSearch {
 public:
  LookalikeSearch(Registry& registry, JobRun& run)
      : registry_(registry),
        profile_(registry.options.profiles.standard()),
        run_(run),
        persons_(profile_) {}

  void run(const match::Settings& settings) {
    const state::Time start = state::now();
    read_persons();
    const auto suggestions = find({.roles = persons_.roles(),
                                   .nicknames = settings.nicknames,
                                   .threshold = settings.threshold,
                                   .never_differ = settings.never_differ});
    for (size_t next = 0; next < suggestions.size(); next += kSuggestionsPerTurn) {
      const size_t count = std::min(kSuggestionsPerTurn, suggestions.size() - next);
      run_.patiently([&] { offer(std::span(suggestions).subspan(next, count)); });
      run_.checkpoint();
    }
    if (!dry_run_) registry_.state.reviews.remove_unseen(kLookalikeReview, start);
  }

 private:
  merge::Snapshot read(rdf::Terms persons) const {
    merge::Snapshot snapshot(profile_);
    const Task task{.group = {.members = std::move(persons)}};
    read_for({&task, 1}, registry_.store, snapshot);
    return snapshot;
  }

  void read_persons() {
    registry_.store.ping();
    rdf::Terms all;
    run_.patiently([&] { all = registry_.store.list_persons(profile_); });
    merge::sort_unique(all);
    run_.job.counts = {{"persons", all.size()}, {"groups", 0}, {"held", 0}, {"rejected", 0}};
    run_.job.total = std::ssize(all);
    for (run_.job.done = 0; run_.job.done < run_.job.total; run_.checkpoint()) {
      const auto first = all.begin() + run_.job.done;
      const rdf::Terms portion(first, first + std::min<size_t>(kPersonsPerRead, all.end() - first));
      run_.patiently([&] {
        const merge::Snapshot snapshot = read(portion);
        for (const rdf::Term& person : portion) persons_.add(snapshot, person);
      });
      run_.job.done += std::ssize(portion);
    }
  }

  /// Those with a key in common are the sweep's, and two valid keys of a kind are two people.
  bool may_suggest(uint32_t partner, uint32_t keyless) const {
    const PersonTable::Person &a = persons_[partner], &b = persons_[keyless];
    return !a.has_several_keys &&
           (b.standing < a.standing || (b.valid_key.empty() && partner < keyless)) &&
           std::ranges::find_first_of(a.keys, b.keys) == a.keys.end();
  }

  /// Who a person is, as far as keys tell.
  std::string identity(uint32_t row) const {
    return persons_[row].valid_key.empty() ? persons_[row].term.name() : persons_[row].valid_key;
  }
  std::string topic_of(uint32_t partner, uint32_t keyless) const {
    return fmt::format("{} ~ {}", identity(partner), identity(keyless));
  }

  std::vector<match::RowPair> candidate_pairs(const match::Clustering& clustering) const {
    std::vector<match::RowPair> pairs;
    for (std::vector<uint32_t>& rows : clustering.members()) {
      auto best = PersonTable::Person::Standing::Provisional;
      for (const uint32_t row : rows) best = std::max(best, persons_[row].standing);
      const auto has_key = [&](uint32_t row) { return persons_[row].standing == best; };
      const std::span keyless(std::stable_partition(rows.begin(), rows.end(), has_key), rows.end());
      // Where the cluster has no valid key, its first person stands for it.
      const size_t partners = std::clamp<size_t>(rows.size() - keyless.size(), 1, kMostPartners);
      for (const uint32_t row : keyless) {
        for (const uint32_t partner : std::span(rows).first(partners))
          pairs.emplace_back(partner, row);
      }
    }
    for (const match::DoubtfulPair& pair : clustering.doubtful) {
      pairs.emplace_back(pair.first, pair.second);
      pairs.emplace_back(pair.second, pair.first);
    }
    std::erase_if(pairs, [&](const auto& pair) { return !may_suggest(pair.first, pair.second); });
    return pairs;
  }

  /// The likeliest first, and one for each person and key.
  std::vector<Suggestion> find(const match::Settings& settings) const {
    if (run_.job.total < 2) return {};
    const auto pause = occasional_checkpoint(run_);
    const auto [model, clustering] = match::match(
        persons_.records(), settings, {.progress = [&](std::string_view, double) { pause(); }});
    const match::Comparer comparer(persons_.records(), model, settings);
    std::vector<Suggestion> found;
    for (const auto& [partner, keyless] : candidate_pairs(clustering)) {
      found.push_back({partner, keyless, comparer.explain(partner, keyless)});
    }
    std::ranges::stable_sort(found, {}, [](const Suggestion& it) { return -it.explanation.score; });
    std::set<std::string> topics;
    std::erase_if(found, [&](const Suggestion& it) {
      return !topics.insert(topic_of(it.partner, it.keyless)).second;
    });
    return found;
  }

  /// Nothing if the persons have been merged, deleted or given another key since they were read.
  std::optional<state::Review> review_for(const Suggestion& suggestion,
                                          const merge::Snapshot& snapshot) const {
    const PersonTable::Person &partner = persons_[suggestion.partner],
                              &keyless = persons_[suggestion.keyless];
    for (const PersonTable::Person* person : {&partner, &keyless}) {
      if (!snapshot.has_type(person->term) || snapshot.keys_of(person->term) != person->keys) {
        return std::nullopt;
      }
    }
    const merge::Group group{partner.valid_key, {partner.term, keyless.term}};
    return state::Review{
        .kind = std::string(kLookalikeReview),
        .topic = topic_of(suggestion.partner, suggestion.keyless),
        .note = !keyless.valid_key.empty()
                    ? merge::Hold{"bis-number", "They look alike, and one has a BIS number."}
                : keyless.has_mistyped_key
                    ? merge::Hold{"mistyped-key", "They look alike, and a key fails its check."}
                    : merge::Hold{"missing-key", "They look alike, and a key is missing."},
        .detail = json_line(describe_evidence(suggestion.explanation)),
        .plan =
            merge::describe_group(snapshot, group, group.key.empty() ? rdf::Term() : partner.term)};
  }

  /// Whether it is to be asked. If it was before, it then tells why it is again.
  bool weigh_decisions(state::Review& review) const {
    const Verdicts verdicts(registry_.state, profile_, review.kind, review.plan);
    review.version = verdicts.version();
    if (verdicts.standing() == Standing::PartlyDecided) review.note = verdicts.hold();
    if (!verdicts.all().empty()) return verdicts.standing() != Standing::Rejected;
    // A rejection is also about the key's other holders, whom a sweep has yet to merge.
    return std::ranges::count(registry_.state.reviews.on_topic(review.topic),
                              state::ReviewStatus::Rejected, &state::Review::status) == 0;
  }

  void add_plan(const state::Review& review, double probability) {
    state::Entry entry{.trigger = run_.job.trigger,
                       .job = run_.job.id,
                       .note = review.note,
                       .plan = {review.plan.key, review.plan.members, review.plan.records}};
    entry.note.message += fmt::format(" The probability is {:.3f}.", probability);
    registry_.state.journal.add(entry);
  }

  void offer(std::span<const Suggestion> suggestions) {
    static const telemetry::Counter kSuggested("reconciler_lookalikes_total",
                                               "Times a look-alike was suggested");
    const Merger::Turn turn(registry_.merger);
    rdf::Terms persons;
    for (const Suggestion& it : suggestions) {
      persons.insert(persons.end(), {persons_[it.partner].term, persons_[it.keyless].term});
    }
    const merge::Snapshot snapshot = read(std::move(persons));
    auto counts = run_.job.counts;
    registry_.state.database.transaction([&] {
      for (const Suggestion& suggestion : suggestions) {
        auto review = review_for(suggestion, snapshot);
        if (!review) continue;
        const bool is_open = weigh_decisions(*review);
        ++counts["groups"];
        ++counts[is_open ? "held" : "rejected"];
        if (!is_open) continue;
        if (dry_run_) {
          add_plan(*review, suggestion.explanation.probability);
        } else {
          registry_.state.reviews.add(*review);
        }
      }
    });
    if (!dry_run_) kSuggested.add(counts["held"] - run_.job.counts["held"]);
    run_.job.counts = std::move(counts);
  }

  Registry& registry_;
  const merge::Profile& profile_;
  JobRun& run_;
  const bool dry_run_ = run_.options().at("dry_run");
  PersonTable persons_;
};

}  // namespace

void define_lookalikes(Registry& registry, const match::Settings& settings) {
  registry.work.reviews.define(kLookalikeReview, group_reviews(registry));
  registry.jobs.define(kLookalikeJob, [&registry, settings](JobRun& run) {
    LookalikeSearch(registry, run).run(settings);
  });
}

int64_t submit_lookalikes(Registry& registry, bool dry_run) {
  return registry.jobs.submit(kLookalikeJob, {{"dry_run", dry_run}}, "request");
}

}  // namespace reconciler::service
