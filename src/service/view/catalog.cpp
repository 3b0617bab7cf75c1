#include "catalog.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "../search/model_keys.hpp"
#include "reconciler/base/in_order.hpp"
#include "reconciler/golden/master.hpp"
#include "reconciler/match/comparer.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::service::view {
namespace {

using search::Findable;
using search::HashIndex;
using IndexEntries = std::vector<HashIndex::Entry>;

constexpr size_t kRareTermUpTo = 3;
constexpr int64_t kLeastClutter = 1000;

IndexEntries keys_in(const Batch& batch, const match::Model& model) {
  return search::model_keys(batch.records(), model,
                            [&](uint32_t row) { return batch[row].serial; });
}

Findable findable_in(const Batch& batch) {
  const match::Records& records = batch.records();
  Findable findable;
  for (size_t column = 0; column < records.columns().size(); ++column) {
    const std::string field = field_key(records.columns()[column]);
    for (uint32_t row = 0; row < batch.size(); ++row) {
      findable.add(field, records.cell(row, column), batch[row].serial);
    }
  }
  return findable;
}

IndexEntries terms_in(const Batch& batch) { return findable_in(batch).terms; }

std::vector<std::string> cells_in(const Batch& batch, const std::string& field) {
  std::vector<std::string> cells;
  const auto column = field.empty() ? std::nullopt : batch.records().find(field);
  for (uint32_t row = 0; column && row < batch.size(); ++row) {
    cells.emplace_back(batch.records().cell(row, *column));
  }
  return cells;
}

struct IndexedPortion {
  IndexEntries keys;
  Findable findable;
  std::vector<std::string> dates;
};

}  // namespace

Catalog::Catalog(match::Model learned, match::MasterRules configured, state::ViewFile& file,
                 const std::function<void()>& pause)
    : model(std::move(learned)), rules(std::move(configured)) {
  match::Records dates;
  Pipeline<IndexedPortion> indexing([&](const IndexedPortion& portion) {
    keys_.append(portion.keys);
    text_.append(portion.findable);
    for (const std::string& date : portion.dates) dates.add(std::array{match::Cell{"date", date}});
    pause();
  });
  in_portions(file, [&](std::vector<state::Source> sources) {
    indexed_ += std::ssize(sources);
    indexing.add([this, portion = std::move(sources)]() mutable {
      const Batch batch(std::move(portion));
      return IndexedPortion{keys_in(batch, model), findable_in(batch),
                            cells_in(batch, rules.recency_column)};
    });
  });
  indexing.finish();
  if (dates.size() > 0) rules.recency_order = golden::date_order_of(dates, 0);
  keys_.sort();
  text_.sort();
  read_masters(file);
  for (const state::Decision& decision : file.decisions.list()) {
    if (decision.kind == state::DecisionKind::Pin) add_pin(file, decision);
  }
}

void Catalog::add(const state::Source& source) {
  const Batch batch(std::vector{source});
  keys_.insert(keys_in(batch, model));
  text_.insert(findable_in(batch));
  ++indexed_;
}

bool Catalog::is_cluttered(int64_t sources) const {
  return indexed_ - sources > std::max(sources / 3, kLeastClutter);
}

void Catalog::add_pin(state::ViewFile& file, const state::Decision& pin) {
  Findable findable;
  for (const Serial member : file.masters.members(file.masters.resolve(pin.master))) {
    findable.add(field_key(pin.field), pinned_text(pin), member);
  }
  text_.insert(findable);
}

Serials Catalog::candidates_for(state::ViewFile& file, const state::Source& source) const {
  Serials serials;
  if (file.tally().sources <= search::kAllCandidatesUpTo) {
    file.sources.each([&](state::Source&& other) { serials.push_back(other.serial); });
  } else {
    // A distance rule promises what comparing all pairs would give.
    const size_t budget = model.is_distance_rule() ? SIZE_MAX : match::kMaxBlock;
    const Batch batch(std::vector{source});
    serials = search::follow_keys(keys_, keys_in(batch, model), budget);
    // The keys suit the sources that the model saw, and this one may have other fields filled.
    for (const auto& term : terms_in(batch)) {
      if (text_.terms.count(term.key) <= kRareTermUpTo) text_.terms.find(term.key, serials);
    }
    merge::sort_unique(serials);
  }
  std::erase(serials, source.serial);
  return serials;
}

Serials Catalog::sharing_a_value(const state::Source& source) const {
  return search::follow_keys(text_.terms, terms_in(Batch(std::vector{source})), match::kMaxBlock);
}

void Catalog::set_master(Serial source, int64_t master) {
  if (source >= std::ssize(masters_)) masters_.resize(source + 1);
  masters_[source] = master;
}

void Catalog::read_masters(state::ViewFile& file) {
  // Locks are taken in one order everywhere: the view's file first.
  file.database.transaction([&] {
    const std::unique_lock lock(masters_mutex_);
    file.masters.each_member([&](Serial source, int64_t master) { set_master(source, master); });
  });
}

void Catalog::read_masters(state::ViewFile& file, const Serials& sources) {
  file.database.transaction([&] {
    const std::unique_lock lock(masters_mutex_);
    for (const Serial source : sources) set_master(source, file.masters.master_of(source));
  });
}

std::vector<int64_t> Catalog::masters_of(const Serials& sources) const {
  const std::shared_lock lock(masters_mutex_);
  std::vector<int64_t> masters;
  for (const Serial source : sources) {
    if (source < std::ssize(masters_) && masters_[source] != 0) masters.push_back(masters_[source]);
  }
  merge::sort_unique(masters);
  return masters;
}

search::TextQuery Catalog::query(const std::string& words,
                                 const search::TextQuery::Filters& filters) const {
  const std::shared_lock lock(masters_mutex_);
  return {text_, words, filters, model.nicknames(), masters_};
}

std::string pinned_text(const state::Decision& pin) {
  const auto value = nlohmann::json::parse(pin.value);
  return value.is_string() ? value.get<std::string>() : value.is_null() ? "" : pin.value;
}

}  // namespace reconciler::service::view
