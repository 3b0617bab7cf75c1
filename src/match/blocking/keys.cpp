#include "blocking/keys.hpp"

#include <algorithm>

#include "support/sorting.hpp"

namespace reconciler::match {
namespace {

bool is_telling(const Word& word) {
  return word.kind != Word::kFiller && word.kind != Word::kLegalForm;
}

/// Whatever their order and the legal form.
uint64_t hash_of_words(const Value& value) {
  uint64_t sum = 0;
  for (const Word& word : value.words()) sum += is_telling(word) ? mix(word.hash) : 0;
  return sum | 1;
}

uint64_t rarest_word(const Value& value) {
  const auto words = value.words();
  if (words.empty()) return value.hash;
  return std::ranges::max(
             words, {},
             [](const Word& word) { return std::tuple(is_telling(word), word.weight, word.hash); })
      .hash;
}

/// Each word, and each two neighbours written together, which is rarer and finds "SC BT100".
void add_word_keys(const Value& value, std::vector<uint64_t>& keys) {
  constexpr size_t kMostWords = 16;
  std::string previous;
  for (const Word& word : value.words().first(std::min(value.words().size(), kMostWords))) {
    if (!is_telling(word)) continue;
    const std::string_view text = value.text().substr(word.start, word.size);
    keys.push_back(word.hash);
    if (!previous.empty()) keys.push_back(hash_of(previous.append(text)));
    previous = text;
  }
}

}  // namespace

uint64_t hash_of_part(const Value& value, const KeyPart& part, const RoleTraits& role) {
  if (value.hash == 0) return 0;
  if (value.is_list) return hash_of_part(value.items()[0], part, role);
  if (part.kind == KeyPart::kWhole) return role.is_worded ? hash_of_words(value) : value.hash;
  if (part.kind == KeyPart::kRarestWord) return rarest_word(value);
  const std::string_view text = value.latin();
  if (role.half_key != nullptr) return role.half_key(text, part.kind == KeyPart::kTail);
  const size_t size = std::min<size_t>(part.size, text.size());
  return hash_of(text.substr(part.kind == KeyPart::kHead ? 0 : text.size() - size, size));
}

void add_keys(const Encoded& records, std::span<const Field> fields, uint32_t record,
              const KeyRule& rule, std::vector<uint64_t>& keys) {
  if (gives_several_keys(rule)) {
    const auto before = static_cast<ptrdiff_t>(keys.size());
    for (const Value& item : records.value(record, rule[0].field).items()) {
      if (item.words().empty() && item.hash != 0) keys.push_back(item.hash);
      add_word_keys(item, keys);
    }
    std::sort(keys.begin() + before, keys.end());
    keys.erase(std::unique(keys.begin() + before, keys.end()), keys.end());
    return;
  }
  uint64_t sum = 0;
  for (const KeyPart& part : rule) {
    const uint64_t hash =
        hash_of_part(records.value(record, part.field), part, traits_of(fields[part.field].role));
    if (hash == 0) return;
    sum += hash;
  }
  keys.push_back(mix(sum));
}

std::vector<std::vector<uint32_t>> hash_parts(const Encoded& records, std::span<const Field> fields,
                                              size_t count, std::span<const KeyPart> parts,
                                              const Workers& workers) {
  std::vector<std::vector<uint32_t>> hashes(parts.size());
  workers.each("making keys", parts.size(), [&](size_t index) {
    const KeyPart part = parts[index];
    const RoleTraits& role = traits_of(fields[part.field].role);
    const auto values = records.values(part.field);
    const auto short_hash = [&](const Value& value) {
      return first_of(hash_of_part(value, part, role));
    };
    // Unless the records are a small sample, it is quicker to hash all values in their own order.
    std::vector<uint32_t> of_value(count * 4 < values.size() ? 0 : values.size());
    for (size_t i = 0; i < of_value.size(); ++i) of_value[i] = short_hash(values[i]);
    hashes[index].resize(count);
    for (uint32_t record = 0; record < count; ++record) {
      const uint32_t cell = records.cells(record)[part.field];
      hashes[index][record] = of_value.empty() ? short_hash(values[cell]) : of_value[cell];
    }
  });
  return hashes;
}

}  // namespace reconciler::match
