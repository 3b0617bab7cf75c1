#include "ranking.hpp"

#include <cmath>

#include "../search/model_keys.hpp"
#include "../search/text_query.hpp"
#include "reconciler/match/matcher.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::service::reconcile {
namespace {

/// Records that are compared: for each result that is wanted, by their keys and by their name.
constexpr size_t kByKeysPerResult = 4;
constexpr size_t kByNamePerResult = 2;
/// However few results are wanted, their rivals must be seen.
constexpr size_t kFewestSought = 5;
constexpr size_t kRareValueUpTo = 3;
constexpr size_t kMostWordsSought = 8;
/// The matcher passes over pairs well below its doubtful band.
constexpr double kLeastShareOfDoubt = 0.25;

void copy_row(const match::Records& from, uint32_t row, match::Records& to) {
  std::vector<match::Cell> cells;
  for (const uint32_t column : from.columns_of(row))
    cells.push_back({from.columns()[column], from.cell(row, column)});
  to.add(cells, from.sources()[from.source(row)]);
}

void add_word_terms(std::string_view text, std::vector<uint32_t>& terms) {
  const std::string folded = text::fold_words(text);
  for (const std::string_view word : search::words_in(folded))
    terms.push_back(search::word_term(word));
}

class Ranker {
 public:
  Ranker(const Collection& collection, const Collection::Index& index, const Query& query)
      : collection_(collection), index_(index), query_(query) {}

  std::vector<Candidate> run() && {
    add_by_keys();
    const bool has_namesakes = add_by_words();
    score();
    // Forgiving takes longer than all the rest.
    const bool has_likely = !scored_.empty() && scored_.front().explanation.probability > 0.5;
    if (!has_namesakes && !has_likely && add_forgivingly()) score();
    if (!scored_.empty()) scored_.front().is_match = is_match(scored_.front());
    return {std::make_move_iterator(scored_.begin()), std::make_move_iterator(scored_.end())};
  }

 private:
  struct Scored : Candidate {
    size_t reading = 0;
  };

  void add_by_keys() {
    match::Records rows;
    for (const Reading& reading : readings_) {
      collection_.add_row(reading, rows);
      std::ranges::copy(collection_.sure_candidates(reading), std::back_inserter(records_));
    }
    const auto keys = search::model_keys(rows, index_.model, [](uint32_t row) { return row; });
    std::ranges::copy(search::follow_keys(index_.keys, keys, sought_ * kByKeysPerResult),
                      std::back_inserter(records_));
  }

  /// The keys suit whole records, and a query may have only a name. Returns whether anybody has it.
  bool add_by_words() {
    const search::HashIndex& terms = index_.text.terms;
    std::vector<uint32_t> name;
    add_word_terms(query_.text, name);
    std::vector<uint32_t> all = name;
    for (const auto& [property, texts] : query_.values) {
      std::vector<uint32_t> own;
      add_word_terms(texts.front(), own);
      all.insert(all.end(), own.begin(), own.end());
      if (std::ranges::any_of(own, [&](uint32_t it) { return terms.count(it) <= kRareValueUpTo; }))
        terms.find_common(own, records_, kRareValueUpTo);
    }
    if (all.size() > name.size()) terms.find_common(all, records_, sought_);
    const size_t before = records_.size();
    terms.find_common(name, records_, sought_ * kByNamePerResult);
    return records_.size() > before;
  }

  /// Returns whether it has found any that are new.
  bool add_forgivingly() {
    std::string name = query_.text;
    for (const auto role : {match::Role::GivenName, match::Role::FamilyName}) {
      const Property* part = collection_.with_role(role);
      if (part && query_.values.contains(part->id)) name += ' ' + query_.values.at(part->id)[0];
    }
    const std::string folded = text::fold_words(name);
    std::string words;
    size_t count = 0;
    for (const std::string_view word : search::words_in(folded)) {
      // An initial is no word of the name that it stands for.
      if (word.size() > 1 && ++count <= kMostWordsSought) (words += word) += ' ';
    }
    const size_t before = records_.size();
    search::TextQuery(index_.text, words, {}, index_.model.nicknames())
        .each(-1, [&](uint32_t record, int64_t) {
          if (std::ranges::count(records_, record) == 0) records_.push_back(record);
          return records_.size() < before + sought_ * kByNamePerResult;
        });
    return records_.size() > before;
  }

  /// Lower is better. Under a distance rule the score is a distance.
  double place_of(const match::Explanation& explanation) const {
    return index_.model.is_distance_rule() ? explanation.score : -explanation.score;
  }

  void score() {
    merge::sort_unique(records_);
    scored_.clear();
    if (records_.empty()) return;
    gathered_ = collection_.gather(records_);
    first_reading_ = gathered_.records.size();
    for (const Reading& reading : readings_) collection_.add_row(reading, gathered_.records);
    const match::Comparer comparer(gathered_.records, index_.model, collection_.matching);
    for (const auto& [id, rows] : gathered_.rows) {
      Scored best{{id}};
      for (size_t reading = 0; reading < readings_.size(); ++reading) {
        const uint32_t row = first_reading_ + reading;
        match::Explanation explanation = comparer.explain({&row, 1}, rows);
        if (reading > 0 && place_of(explanation) >= place_of(best.explanation)) continue;
        best.explanation = std::move(explanation);
        best.reading = reading;
      }
      if (is_plausible(best.explanation)) scored_.push_back(std::move(best));
    }
    std::ranges::stable_sort(scored_, {}, [&](const Scored& it) {
      return std::pair(-it.explanation.probability, place_of(it.explanation));
    });
  }

  /// By the fields alone, so that a namesake who is ruled out is still shown.
  bool is_plausible(const match::Explanation& explanation) const {
    if (index_.model.is_distance_rule()) return true;
    double weight = 0;
    for (const match::FieldEvidence& field : explanation.fields) weight += field.weight;
    return weight > 0;
  }

  /// The matcher lets an identifier outweigh another birth date, and among a few records a date or
  /// a place alone may be rare enough. Nobody checks a match, so neither will do.
  bool is_safe(const match::Explanation& explanation) const {
    using enum match::Role;
    constexpr std::array kShared = {BirthDate, Date, Gender, Place, Postcode};
    const std::vector<Property>& properties = collection_.properties();
    bool is_told_apart = false;
    for (const match::FieldEvidence& field : explanation.fields) {
      const auto property = std::ranges::find(properties, field.field, &Property::id);
      const match::Role role = property == properties.end() ? Text : property->role;
      if (role == BirthDate && field.agreement == "different") return false;
      is_told_apart |= field.weight > 0 && std::ranges::count(kShared, role) == 0;
    }
    return is_told_apart || index_.model.is_distance_rule();
  }

  bool is_match(const Scored& best) const {
    const double threshold = collection_.matching.threshold;
    if (best.explanation.probability < threshold || !is_safe(best.explanation) ||
        collection_.keeps_apart(readings_[best.reading], best.id)) {
      return false;
    }
    const double least = kLeastShareOfDoubt * match::doubtful_from(threshold);
    const auto end = std::ranges::find_if(
        scored_, [&](const Scored& it) { return it.explanation.probability < least; });
    const std::span<const Scored> contenders(scored_.begin(), end);
    if (contenders.size() == 1 && gathered_.rows.at(best.id).size() == 1) return true;
    // A rival may fit another reading, which the matcher is not shown.
    const auto fits_as_well = [&](const Scored& rival) {
      return place_of(rival.explanation) - place_of(best.explanation) <=
             (index_.model.is_distance_rule() ? 0 : std::log2(threshold / (1 - threshold)));
    };
    return std::ranges::none_of(contenders.subspan(1), fits_as_well) && joins_first(contenders);
  }

  /// Groups the query with entities that stay as they are.
  bool joins_first(std::span<const Scored> contenders) const {
    match::Records records;
    copy_row(gathered_.records, first_reading_ + contenders[0].reading, records);
    match::Run run;
    std::vector<uint32_t> firsts;
    for (const Scored& contender : contenders) {
      const uint32_t first = records.size();
      for (const uint32_t other : firsts) run.apart.emplace_back(other, first);
      firsts.push_back(first);
      for (const uint32_t row : gathered_.rows.at(contender.id)) {
        if (records.size() > first) run.together.emplace_back(first, records.size());
        copy_row(gathered_.records, row, records);
      }
    }
    const auto clustering = match::cluster(records, index_.model, collection_.matching, run);
    return clustering.cluster[0] == clustering.cluster[firsts[0]];
  }

  const Collection& collection_;
  const Collection::Index& index_;
  const Query& query_;
  const std::vector<Reading> readings_ = query_.readings(collection_);
  const size_t sought_ = std::max(query_.limit, kFewestSought);

  std::vector<int64_t> records_;
  Gathered gathered_;
  size_t first_reading_ = 0;  ///< Its row among those gathered.
  std::vector<Scored> scored_;
};

}  // namespace

std::vector<Candidate> rank(const Collection& collection, const Query& query) {
  const auto index = collection.index();
  if (!index || (query.text.empty() && query.values.empty())) return {};
  return Ranker(collection, *index, query).run();
}

}  // namespace reconciler::service::reconcile
