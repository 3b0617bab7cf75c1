#include <algorithm>
#include <numeric>

#include "roles/tidy.hpp"
#include "schema/encoded.hpp"
#include "schema/fields.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

class FieldReader {
 public:
  FieldReader(const Field& field, const Nicknames& nicknames, size_t rows)
      : field_(field), nicknames_(nicknames) {
    result_.values.emplace_back();
    result_.of_row.resize(rows);
  }

  void read_column(const Spellings& column, const Reading& reading) {
    std::vector<uint32_t> value_of(column.texts.size());
    result_.values.reserve(result_.values.size() + column.texts.size());
    known_.reserve(result_.values.size() + column.texts.size());
    // Texts go in small batches, so that their lookups wait for memory together.
    std::array<std::string, 32> tidied;
    for (size_t start = 1; start < value_of.size(); start += tidied.size()) {
      const size_t size = std::min(tidied.size(), value_of.size() - start);
      for (size_t i = 0; i < size; ++i) {
        prefetch(column.texts[std::min(start + i + 8, value_of.size() - 1)].data());
        tidied[i] = tidy(column.texts[start + i], field_.role, reading);
        known_.expect(hash_of(tidied[i]));
      }
      for (size_t i = 0; i < size; ++i) value_of[start + i] = add(std::move(tidied[i]));
    }
    for (size_t row = 0; row < column.of_row.size(); ++row) {
      if (result_.of_row[row] == 0) result_.of_row[row] = value_of[column.of_row[row]];
    }
  }

  void read_date(const Spellings& years, const Spellings& months, const Spellings& days) {
    HashCounts known;
    for (size_t row = 0; row < years.of_row.size(); ++row) {
      if (result_.of_row[row] != 0) continue;
      const uint32_t year = years.of_row[row], month = months.of_row[row], day = days.of_row[row];
      uint32_t& value = known[mix(mix(uint64_t{year} << 32 | month) + day)];
      if (value == 0)
        value = add(tidy_date(years.texts[year], months.texts[month], days.texts[day]));
      result_.of_row[row] = value;
    }
  }

  FieldValues finish() { return std::move(result_); }

 private:
  uint32_t add(std::string&& text) {
    if (text.empty()) return 0;
    uint32_t& index = known_[hash_of(text)];
    if (index == 0) {
      index = result_.values.size();
      result_.values.push_back(stored(std::move(text)));
    }
    return index;
  }

  Value stored(std::string&& text) {
    auto* data = static_cast<char*>(result_.texts->allocate(text.size(), 1));
    std::ranges::copy(text, data);
    Value value{.data = data, .size = static_cast<uint16_t>(text.size())};
    size_t letters = 0;
    for (const char c : text) {
      text[letters] = c;
      letters += c != ' ';
    }
    const std::string_view unspaced(text.data(), letters);
    unsigned char previous = 0;
    int figures = 0;
    for (const unsigned char c : unspaced) {
      value.bigrams |= uint64_t{1} << ((std::exchange(previous, c) << 8 | c) * 0x9E3779B1U >> 26);
      figures += is_digit(static_cast<char>(c)) + (c == '+') + (c == '#');
    }
    value.hash = hash_of(unspaced);
    value.has_words = letters < text.size();
    value.has_figures = figures > 0;
    value.bigram_count = count_bits(value.bigrams);
    value.has_nicknames = is_name(field_.role) && nicknames_.groups_of(value.hash) != nullptr;
    return value;
  }

  const Field& field_;
  const Nicknames& nicknames_;
  FieldValues result_;
  HashCounts known_;  ///< The place of each text among the values.
};

/// Values that differ only in their spaces count as one.
void count_field(const FieldValues& read, Field& field) {
  const auto& values = read.values;
  std::vector<uint32_t> rows(values.size());
  for (const uint32_t value : read.of_row) ++rows[value];
  field.filled = read.of_row.size() - rows[0];

  HashCounts spaced(std::ranges::count_if(values, [](const Value& v) { return v.has_words; }));
  for (size_t i = 1; i < values.size(); ++i) {
    if (i + 16 < values.size()) spaced.expect(values[i + 16].hash);
    if (values[i].has_words) spaced[values[i].hash] += rows[i];
  }
  const auto keep = [&](uint64_t hash, uint32_t count) {
    if (count >= kLeastCounted) field.counts[hash] = count;
  };
  spaced.each(keep);
  for (size_t i = 1; i < values.size(); ++i) {
    if (!values[i].has_words) keep(values[i].hash, rows[i] + spaced.at(values[i].hash));
  }
}

/// The share of `field`'s records whose value is common in `other` too.
double overlap(const Field& field, const Field& other) {
  size_t shared = 0;
  field.counts.each(
      [&](uint64_t hash, uint32_t count) { shared += std::min(count, other.counts.at(hash)); });
  return static_cast<double>(shared) / static_cast<double>(field.filled + 1);
}

bool are_siblings(const Field& a, const Field& b) {
  if (is_name(a.role) && is_name(b.role)) return true;
  if (a.role == b.role && a.role != Role::Text) {
    return a.role == Role::Address || a.role == Role::Phone || a.role == Role::Email;
  }
  const auto open = [](Role role) { return is_name(role) || role == Role::Text; };
  return open(a.role) && open(b.role) && overlap(a, b) > 0.005;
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
      if (found.size() == 3) reader.read_date(*found[0], *found[1], *found[2]);
    }
    fields[index] = reader.finish();
  });
  return fields;
}

void count_values(std::span<const FieldValues> values, std::span<Field> fields,
                  const Workers& workers) {
  workers.each("counting", fields.size(), [&](size_t i) { count_field(values[i], fields[i]); });
  constexpr size_t kMostSiblings = 3;
  for (uint32_t a = 0; a < fields.size(); ++a) {
    for (uint32_t b = 0; b < a; ++b) {
      const bool room =
          std::max(fields[a].siblings.size(), fields[b].siblings.size()) < kMostSiblings;
      if (!room || !are_siblings(fields[a], fields[b])) continue;
      fields[a].siblings.push_back(b);
      fields[b].siblings.push_back(a);
    }
  }
}

}  // namespace reconciler::match
