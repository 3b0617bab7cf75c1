#include "reconciler/service/registry/search.hpp"

#include <nlohmann/json.hpp>

#include "directory_keeper.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/rdf/vocabulary.hpp"
#include "reconciler/service/registry/describe.hpp"
#include "reconciler/text/date.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::service {
namespace {

/// Long enough to read a small store, whose first search is then whole.
constexpr std::chrono::milliseconds kWaitForFirstReading{1000};
/// Bounds the work for somebody who has been merged again and again.
constexpr int64_t kMostMergesFollowed = 100;

bool is_meant_as_number(std::string_view text) {
  return search::has_digit(text) && text::fold_letters(text).size() <= 2 && !text::parse_date(text);
}

class RegistrySearch {
 public:
  RegistrySearch(DirectoryKeeper::Opened opened, const PersonSearch& search)
      : opened_(std::move(opened)), search_(search) {}

  Described run() && {
    std::string text = text::fold(search_.text, {.spacing = true});
    if (text.starts_with('<') && text.ends_with('>')) text = text.substr(1, text.size() - 2);
    if (text.empty()) throw Error(Fault::WrongCall, "q needs a name, a number or an IRI");
    const auto key = profile_.key_path.empty() ? std::nullopt : profile_.scheme->key_of(text);
    if (key) find_key(*key);
    const std::string objection = objection_to_key(profile_, text);
    const bool is_iri = rdf::is_absolute_iri(text) || text.starts_with("_:");
    // Where any text may be a key, only its holders show that it is meant as one.
    const bool is_key = !found_nothing() || (objection.empty() && has_checked_keys());

    Described answer = {{"read_as", is_key ? "key" : is_iri ? "iri" : "name"}};
    if (is_key) answer["key"] = *key;
    if (!objection.empty() && !profile_.key_path.empty() && is_meant_as_number(text))
      answer["message"] = objection;
    if (is_iri) find_iri(rdf::Term::named(text));
    if (!is_key && !is_iri) find_words(text);
    describe_into(answer);
    return answer;
  }

 private:
  bool found_nothing() const { return persons_.empty() && merges_.empty() && reviews_.empty(); }
  bool has_checked_keys() const {
    return profile_.scheme != &merge::exact_scheme() && profile_.scheme != &merge::no_scheme();
  }

  /// These two return whether there is room for more.
  bool add_person(const rdf::Term& term) {
    Directory::Listed person = opened_.living(term);
    const auto is_it = [&](const Directory::Listed& other) { return other->term == person->term; };
    if (person && std::ranges::none_of(persons_, is_it)) persons_.push_back(std::move(person));
    return persons_.size() <= search_.limit;
  }
  bool add_merge(state::Entry entry) {
    if (std::ranges::count(merges_, entry.id, &state::Entry::id) == 0)
      merges_.push_back(std::move(entry));
    return merges_.size() <= search_.limit;
  }
  void add_review(int64_t id) {
    if (std::ranges::count(reviews_, id) == 0) reviews_.push_back(id);
  }

  void find_key(const std::string& key) {
    for (const int64_t number : directory_.holders_of(key)) {
      const auto holder = directory_.at(number);
      if (holder && !add_person(holder->term)) break;
    }
    for (state::Entry& entry : journal_.search({.key = key,
                               .limit = static_cast<int64_t>(search_.limit) + 1,
                               .profile = profile_.name}))
      add_merge(std::move(entry));
    for (const state::Review& review : opened_.state.reviews.on_topic(key)) {
      if (review.profile == profile_.name && is_standing(review)) add_review(review.id);
    }
  }

  void find_iri(const rdf::Term& iri) {
    add_person(iri);
    follow(iri);
  }

  void find_words(const std::string& text) {
    directory_.each_found(text, search_.nicknames,
                          [&](const Person& person) { return add_person(person.term); });
    // A wrong merge may have left nobody of that name. Entries are checked, so an erased one is
    // gone.
    const search::TextQuery of_merges(directory_.words_of_merges(), text, {}, search_.nicknames);
    of_merges.each(-1, [&](uint32_t id, int64_t) {
      auto entry = journal_.find(id);
      return !entry || !entry->changed_store() ||
             !of_merges.is_met_by(searched_texts(columns_, entry->plan)) ||
             add_merge(std::move(*entry));
    });
  }

  static bool is_standing(const state::Review& review) {
    return review.status != state::ReviewStatus::Superseded &&
           review.status != state::ReviewStatus::Withdrawn;
  }

  /// Adds the merges and reviews of this IRI and of those merged into it, and gives their ids.
  state::Concern follow(const rdf::Term& iri) {
    state::Concern concern;
    rdf::Terms iris = {iri};
    for (size_t next = 0; next < iris.size() && next < kMostMergesFollowed; ++next) {
      for (state::Entry& entry :
           journal_.search({.iri = iris[next], .limit = kMostMergesFollowed})) {
        concern.merges.push_back(entry.id);
        for (const auto& [retired, successor] : entry.plan.retired) {
          if (entry.is_in_effect() && successor == iris[next] && !merge::contains(iris, retired))
            iris.push_back(retired);
        }
        if (merges_.size() <= search_.limit) add_merge(std::move(entry));
      }
    }
    merge::sort_unique(concern.merges);
    for (const state::ReviewOverlap& review : opened_.state.reviews.naming(iris)) {
      if (review.status == state::ReviewStatus::Superseded) continue;
      concern.reviews.push_back(review.id);
      add_review(review.id);
    }
    return concern;
  }

  Described names_in(const merge::Plan& plan) const {
    Described names = Described::array();
    for (const rdf::Term& member : plan.members)
      names.push_back(columns_.name_of(columns_.read(plan, member)));
    return names;
  }

  Described describe_person(const Person& person) {
    Described described = {{"iri", person.term.name()},
                           {"name", columns_.name_of(person)},
                           {"description", ""},
                           {"keys", person.keys},
                           {"values", Described::object()},
                           {"merges", Described::array()},
                           {"reviews", Described::array()}};
    for (const Person::Value& value : person.values) {
      const PersonColumns::Column& column = columns_.all()[value.column];
      described["values"][column.name].push_back(columns_.text_of(value));
      if (column.role == match::Role::BirthDate && described["values"][column.name].size() == 1)
        described["description"] = fmt::format("born {}", columns_.text_of(value));
    }
    const state::Concern concern = follow(person.term);
    for (const int64_t id : concern.merges) described["merges"].push_back(id_or_null(id));
    for (const int64_t id : concern.reviews) described["reviews"].push_back(id_or_null(id));
    return described;
  }

  Described describe_review(const state::Review& review) const {
    Described described = describe_question(review);
    for (const rdf::Term& member : review.plan.members)
      described["members"].push_back(member.name());
    described["names"] = names_in(review.plan);
    return described;
  }

  void describe_into(Described& answer) {
    for (const state::Entry& entry : merges_) {
      if (persons_.size() > search_.limit) break;
      if (entry.is_in_effect()) add_person(entry.plan.master());
    }
    bool has_more = false;
    const auto list = [&](const char* name, const auto& items, const auto& describe_item) {
      has_more |= items.size() > search_.limit;
      answer[name] = Described::array();
      for (size_t at = 0; at < std::min(items.size(), search_.limit); ++at) {
        if (Described item = describe_item(items[at]); !item.is_null())
          answer[name].push_back(std::move(item));
      }
    };
    list("persons", persons_, [&](const auto& person) { return describe_person(*person); });
    list("merges", merges_, [&](const state::Entry& entry) {
      Described described = describe(entry, Detail::Summary);
      described["names"] = names_in(entry.plan);
      return described;
    });
    list("reviews", reviews_, [&](int64_t id) {
      const auto review = opened_.state.reviews.find(id);
      return review ? describe_review(*review) : Described();
    });
    answer["more"] = has_more;
    const auto& [is_whole, done, total, error] = opened_.progress;
    answer["index"] = {{"state", !error.empty() ? "failed"
                                 : is_whole     ? "ready"
                                                : "reading"},
                       {"done", done},
                       {"total", total}};
    if (!error.empty()) answer["index"]["error"] = error;
  }

  const DirectoryKeeper::Opened opened_;
  const PersonSearch& search_;
  const Directory& directory_ = opened_.directory;
  const PersonColumns& columns_ = directory_.columns;
  const merge::Profile& profile_ = directory_.profile;
  state::Journal& journal_ = opened_.state.journal;

  std::vector<Directory::Listed> persons_;
  state::Entries merges_;
  std::vector<int64_t> reviews_;
};

}  // namespace

std::string objection_to_key(const merge::Profile& profile, std::string_view text) {
  const merge::KeyScheme& scheme = *profile.scheme;
  const auto key = scheme.key_of(text);
  if (key && scheme.is_valid(*key)) return "";
  const bool is_mistyped = key && scheme.looks_mistyped(*key);
  return fmt::format("That is no {}{}.", scheme.facts.noun,
                     is_mistyped ? ": it fails its check, so a digit may be wrong" : "");
}

Described search_registry(Registry& registry, const merge::Profile& profile,
                          const PersonSearch& search) {
  return RegistrySearch(registry.directories.of(profile).open(kWaitForFirstReading), search).run();
}

}  // namespace reconciler::service
