#include "schema/field_values.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/constants.hpp"
#include "reconciler/text/fold.hpp"
#include "roles/parts/dates.hpp"
#include "roles/parts/scripts.hpp"
#include "roles/parts/vocabulary.hpp"

namespace reconciler::match {
namespace {

class FieldReader {
 public:
  FieldReader(const Field& field, const Nicknames& nicknames, size_t rows)
      : field_(field), role_(traits_of(field.role)), nicknames_(nicknames) {
    result_.values.emplace_back();
    result_.of_row.resize(rows);
  }

  void read_column(const Spellings& column, const Reading& reading) {
    std::vector<uint32_t> index_of(column.texts.size());
    result_.values.reserve(result_.values.size() + column.texts.size());
    known_.reserve(result_.values.size() + column.texts.size());
    // Texts go in small batches, so that their lookups wait for memory together.
    std::array<std::string, 32> tidied;
    for (size_t start = 1; start < index_of.size(); start += tidied.size()) {
      const size_t size = std::min(tidied.size(), index_of.size() - start);
      for (size_t i = 0; i < size; ++i) {
        prefetch(column.texts[std::min(start + i + 8, index_of.size() - 1)].data());
        tidied[i] = tidy(column.texts[start + i], field_.role, reading);
        known_.expect(hash_of(tidied[i]));
      }
      for (size_t i = 0; i < size; ++i) index_of[start + i] = add(tidied[i]);
    }
    for (size_t row = 0; row < column.of_row.size(); ++row) {
      if (result_.of_row[row] == 0) result_.of_row[row] = index_of[column.of_row[row]];
    }
  }

  /// Takes a date's three columns, or a point's two.
  void read_parts(std::span<const Spellings* const> parts) {
    HashCounts known;
    for (size_t row = 0; row < result_.of_row.size(); ++row) {
      if (result_.of_row[row] != 0) continue;
      uint64_t key = 0;
      for (const Spellings* part : parts) key = mix(key + part->of_row[row]);
      const auto cell = [&](size_t part) { return parts[part]->texts[parts[part]->of_row[row]]; };
      uint32_t& value = known[key | 1];
      if (value == 0) {
        value = add(parts.size() == 3 ? tidy_split_date(cell(0), cell(1), cell(2))
                                      : tidy(std::string(cell(0)) + ' ' + std::string(cell(1)),
                                             Role::Coordinates));
      }
      result_.of_row[row] = value;
    }
  }

  FieldValues finish() { return std::move(result_); }

 private:
  uint32_t add(std::string_view text) {
    if (text.empty()) return 0;
    uint32_t& index = known_[hash_of(text)];
    if (index == 0) {
      index = result_.values.size();
      result_.values.push_back(stored(text));
    }
    return index;
  }

  template <class Items>
  auto kept(const Items& items) {
    using Item = typename Items::value_type;
    auto* first =
        static_cast<Item*>(result_.memory->allocate(items.size() * sizeof(Item), alignof(Item)));
    std::uninitialized_copy(items.begin(), items.end(), first);
    return std::span(first, items.size());
  }

  std::vector<Value> items_of(std::string_view list) {
    std::vector<Value> items;
    for (size_t start = 0; start < list.size();) {
      const size_t end = std::min(list.find(kItemMark, start), list.size());
      items.push_back(stored(list.substr(start, end - start)));
      start = end + 1;
    }
    return items;
  }

  Value stored(std::string_view text) {
    Value value = value_of(text);
    value.is_list = !role_.separators.empty() && text.find(kItemMark) != std::string_view::npos;
    value.has_latin = role_.is_written && !text::is_ascii(text);
    value.has_details = value.is_list || value.has_latin || role_.is_worded;
    value.has_nicknames = is_name_part(field_.role) && nicknames_.groups_of(value.hash) != nullptr;
    if (!value.has_details) {
      value.data = kept(text).data();
      return value;
    }
    Details details;
    if (value.is_list) details.items = kept(items_of(text));
    if (role_.is_worded && !value.is_list) details.words = kept(words_of(text));
    if (value.has_latin) {
      const auto latin = kept(romanise_(text));
      details.latin = {latin.data(), latin.size()};
    }
    auto* data = reinterpret_cast<char*>(
        new (result_.memory->allocate(sizeof(Details) + text.size(), alignof(Details)))
            Details(details) +
        1);
    std::ranges::copy(text, data);
    value.data = data;
    return value;
  }

  const Field& field_;
  const RoleTraits& role_;
  const Nicknames& nicknames_;
  Romaniser romanise_;
  FieldValues result_;
  HashCounts known_;  ///< The place of each text among the values.
};

void keep_common(const HashCounts& all, HashCounts& common) {
  all.each([&](uint64_t hash, uint32_t count) {
    if (count >= kLeastCounted) common[hash] = count;
  });
}

/// In how many values each word occurs.
void count_words(std::span<const Value> values, Field& field) {
  HashCounts counts;
  size_t words = 0;
  for (const Value& value : values) {
    words += value.words().size();
    for (const Value& item : value.items()) {
      for (const Word& word : item.words()) counts[word.hash] += word.kind != Word::kFiller;
    }
  }
  keep_common(counts, field.word_counts);
  field.is_prose = words > kWordsOfProse * field.variety;
}

void weigh_value(const Field& field, Value& value) {
  value.count = field.counts.at(value.hash);
  if (!value.has_details) return;
  for (Word& word : value.words()) {
    const double holders = std::max<double>(field.word_counts.at(word.hash), kLeastCounted / 2.0);
    if (word.kind == Word::kModelCode && holders > kMostHoldersOfCode) word.kind = Word::kNumber;
    const double rarity =
        std::log((static_cast<double>(field.variety) + kImaginedRecords) / holders);
    word.weight = static_cast<float>(std::pow(rarity, kPowerOfRarity) * kWeightOfPart[word.part]);
  }
  for (Value& item : value.details().items) {
    weigh_value(field, item);
    value.count = std::max(value.count, item.count);
  }
}

}  // namespace

std::vector<FieldValues> read_fields(const Records& records, std::span<const Spellings> columns,
                                     const Parameters& parameters, const Workers& workers) {
  std::vector<FieldValues> fields(parameters.fields.size());
  // The most varied first, so that no thread is left with a long one at the end.
  std::vector<size_t> order(fields.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](size_t index) {
    const auto column = records.find(parameters.fields[index].name);
    return column ? columns[*column].texts.size() : 0;
  });
  workers.each("tidying", fields.size(), [&](size_t turn) {
    const size_t index = order[turn];
    const Field& field = parameters.fields[index];
    FieldReader reader(field, parameters.nicknames, records.size());
    for (const Reading& reading : field.readings) {
      std::vector<const Spellings*> found;
      for (const auto& name : reading.columns) {
        if (const auto column = records.find(name)) found.push_back(&columns[*column]);
      }
      if (found.size() != reading.columns.size()) continue;
      if (found.size() == 1) reader.read_column(*found[0], reading);
      if (found.size() > 1) reader.read_parts(found);
    }
    fields[index] = reader.finish();
  });
  return fields;
}

void count_values(const FieldValues& read, const std::vector<bool>& is_counted, Field& field) {
  const auto& values = read.values;
  std::vector<uint32_t> rows(values.size());
  for (size_t row = 0; row < read.of_row.size(); ++row) rows[read.of_row[row]] += is_counted[row];
  field.filled = std::accumulate(rows.begin() + 1, rows.end(), size_t{0});
  field.variety = values.size() - 1;

  // Only values with spaces, and the items of lists, can share their hash with another value.
  const auto may_share = [](const Value& value) { return value.has_spaces || value.is_list; };
  HashCounts shared(std::ranges::count_if(values, may_share));
  for (size_t i = 1; i < values.size(); ++i) {
    if (i + 16 < values.size()) shared.expect(values[i + 16].hash);
    if (!may_share(values[i])) continue;
    for (const Value& item : values[i].items()) shared[item.hash] += rows[i];
  }
  keep_common(shared, field.counts);
  for (size_t i = 1; i < values.size(); ++i) {
    const uint32_t count = may_share(values[i]) ? 0 : rows[i] + shared.at(values[i].hash);
    if (count >= kLeastCounted) field.counts[values[i].hash] = count;
  }
  if (traits_of(field.role).is_worded) count_words(values, field);
}

void weigh_values(const Field& field, FieldValues& read) {
  for (Value& value : read.values) weigh_value(field, value);
}

}  // namespace reconciler::match
