#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "support/hashing.hpp"

namespace reconciler::match {

/// A word of a name or text.
struct Word {
  enum Kind : uint8_t {
    kPlain,
    kFiller,     ///< "of", "the", or a repeat.
    kLegalForm,  ///< "ltd".
    kNumber,     ///< "14", "128gb", "iv", or a single letter.
    kModelCode,  ///< "scbt100".
    kChoice,     ///< One of a set that exclude each other: "east", "black".
  };
  /// Where it stands in "Sales Office, Tarbuck Pumps Ltd, Ashby, UK".
  enum Part : uint8_t { kMain, kUnit, kSeat, kRest };
  uint64_t hash;
  float weight;  ///< The rarer, the more.
  uint16_t start;
  uint8_t size;
  Kind kind : 4;
  Part part : 4 = kMain;
};

struct Value;

/// What only some values have. It lies just before their text.
struct Details {
  std::span<Word> words;
  std::span<Value> items;  ///< If the cell holds a list.
  std::string_view latin;  ///< If it is not ASCII.
};

/// A tidied value. It lies within one cache line.
struct alignas(32) Value {
  const char* data = "";
  uint64_t hash = 0;     ///< Of its text without spaces; 0 if it is blank.
  uint64_t bigrams = 0;  ///< One bit for each pair of neighbouring bytes, shared by many.
  uint32_t count = 0;    ///< The model's count of records that hold it.
  uint16_t size = 0;
  uint8_t bigram_count = 0;
  bool has_spaces : 1 = false;
  bool has_nicknames : 1 = false;
  bool has_figures : 1 = false;  ///< Digits, or the signs of "C++" and "C#".
  bool has_details : 1 = false;
  bool has_latin : 1 = false;
  bool is_list : 1 = false;

  std::string_view text() const { return {data, size}; }
  const Details& details() const { return reinterpret_cast<const Details*>(data)[-1]; }
  std::string_view latin() const { return has_latin ? details().latin : text(); }
  std::span<Word> words() const { return has_details ? details().words : std::span<Word>(); }
  std::span<const Value> items() const {
    return is_list ? details().items : std::span<const Value>(this, 1);
  }
  void prefetch_text() const {
    prefetch(data);
    prefetch(data + size);
  }
};

/// Sets all but the count and the details. The text must outlive it.
Value value_of(std::string_view text);

}  // namespace reconciler::match
