#include "catalog.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "pipeline.hpp"
#include "reconciler/golden/master.hpp"
#include "reconciler/match/comparer.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::service::view {
namespace {

using IndexEntries = std::vector<HashIndex::Entry>;

/// Up to this many sources, each is a candidate for every other, as in the matcher:
/// keys that are learned from so few are not complete.
constexpr int64_t kAllCandidatesUpTo = 447;
/// A key that very many share may still be one entity, which a few of them are enough to find.
constexpr size_t kFromCommonKey = 2;
constexpr size_t kRareTermUpTo = 3;

IndexEntries keys_in(const Batch& batch, const match::Model& model) {
  const match::Comparer comparer(batch.records(), model);
  IndexEntries entries;
  for (uint32_t row = 0; row < batch.size(); ++row) {
    for (const uint64_t key : comparer.keys(row)) {
      entries.push_back(
          {static_cast<uint32_t>(key ^ key >> 32), static_cast<uint32_t>(batch[row].serial)});
    }
  }
  return entries;
}

void add_terms(IndexEntries& entries, std::string_view field, std::string_view cell,
               uint32_t serial) {
  const std::string folded = text::fold_words(cell);
  if (folded.empty()) return;
  entries.push_back({value_term(field, folded), serial});
  for (const std::string_view word : words_in(folded)) entries.push_back({word_term(word), serial});
}

IndexEntries terms_in(const Batch& batch) {
  const match::Records& records = batch.records();
  IndexEntries entries;
  for (size_t column = 0; column < records.columns().size(); ++column) {
    const std::string field = field_key(records.columns()[column]);
    for (uint32_t row = 0; row < batch.size(); ++row) {
      add_terms(entries, field, records.cell(row, column), batch[row].serial);
    }
  }
  return entries;
}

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
  IndexEntries terms;
  std::vector<std::string> dates;
};

/// The sources under these keys, rarest key first, until there are about `budget`.
Serials follow_keys(const HashIndex& index, const IndexEntries& entries, size_t budget) {
  std::vector<std::pair<size_t, uint32_t>> blocks;
  for (const auto& entry : entries) blocks.emplace_back(index.count(entry.key), entry.key);
  std::ranges::sort(blocks);
  Serials serials;
  for (const auto& [size, key] : blocks) {
    index.find(key, serials, serials.size() + size <= budget ? size : kFromCommonKey);
    merge::sort_unique(serials);
  }
  return serials;
}

}  // namespace

Catalog::Catalog(match::Model learned, match::MasterRules configured, state::ViewFile& file,
                 const std::function<void()>& pause)
    : model(std::move(learned)), rules(std::move(configured)) {
  match::Records dates;
  Pipeline<IndexedPortion> indexing([&](const IndexedPortion& portion) {
    keys.append(portion.keys);
    terms.append(portion.terms);
    for (const std::string& date : portion.dates) dates.add(std::array{match::Cell{"date", date}});
    pause();
  });
  in_portions(file, [&](std::vector<state::Source> sources) {
    indexing.add([this, portion = std::move(sources)]() mutable {
      const Batch batch(std::move(portion));
      return IndexedPortion{keys_in(batch, model), terms_in(batch),
                            cells_in(batch, rules.recency_column)};
    });
  });
  indexing.finish();
  if (dates.size() > 0) rules.recency_order = golden::date_order_of(dates, 0);
  keys.sort();
  terms.sort();
  for (const state::Decision& decision : file.decisions.list()) {
    if (decision.kind == state::DecisionKind::Pin) add_pin(file, decision);
  }
}

void Catalog::add(const state::Source& source) {
  const Batch batch(std::vector{source});
  keys.insert(keys_in(batch, model));
  terms.insert(terms_in(batch));
}

void Catalog::add_pin(state::ViewFile& file, const state::Decision& pin) {
  IndexEntries entries;
  for (const Serial member : file.masters.members(file.masters.resolve(pin.master))) {
    add_terms(entries, field_key(pin.field), pinned_text(pin), member);
  }
  terms.insert(entries);
}

Serials Catalog::candidates_for(state::ViewFile& file, const state::Source& source) const {
  Serials serials;
  if (file.tally().sources <= kAllCandidatesUpTo) {
    file.sources.each([&](state::Source&& other) { serials.push_back(other.serial); });
  } else {
    // A distance rule promises what comparing all pairs would give.
    const size_t budget = model.is_distance_rule() ? SIZE_MAX : match::kMaxBlock;
    const Batch batch(std::vector{source});
    serials = follow_keys(keys, keys_in(batch, model), budget);
    // The keys suit the sources that the model saw, and this one may have other fields filled.
    for (const auto& term : terms_in(batch)) {
      if (terms.count(term.key) <= kRareTermUpTo) terms.find(term.key, serials);
    }
    merge::sort_unique(serials);
  }
  std::erase(serials, source.serial);
  return serials;
}

Serials Catalog::sharing_a_value(const state::Source& source) const {
  return follow_keys(terms, terms_in(Batch(std::vector{source})), match::kMaxBlock);
}

uint32_t word_term(std::string_view word) { return std::hash<std::string_view>()(word); }

uint32_t value_term(std::string_view field, std::string_view folded) {
  return word_term(field) * 31 + word_term(folded);
}

std::vector<std::string_view> words_in(std::string_view folded) {
  std::vector<std::string_view> words;
  while (!folded.empty()) {
    words.push_back(folded.substr(0, folded.find(' ')));
    folded.remove_prefix(std::min(words.back().size() + 1, folded.size()));
  }
  return words;
}

std::string pinned_text(const state::Decision& pin) {
  const auto value = nlohmann::json::parse(pin.value);
  return value.is_string() ? value.get<std::string>() : value.is_null() ? "" : pin.value;
}

}  // namespace reconciler::service::view
