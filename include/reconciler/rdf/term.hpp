#pragma once

#include <atomic>
#include <compare>
#include <cstdint>
#include <memory_resource>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

namespace reconciler::rdf {

/// An IRI, a blank node or a literal; or nothing, which as a graph is the default graph.
/// Immutable and the size of a pointer: copies share their text, also between threads.
/// It holds whatever a store holds, valid or not, so writers escape it.
class Term {
 public:
  /// Each value is the first byte of `encoded()`.
  enum class Kind : char {
    None = 0,
    Iri = '<',
    Blank = '_',
    Plain = '"',
    Tagged = '@',
    Typed = '^'
  };

  Term() = default;
  // A module is compiled as one file, in which the compiler soon stops inlining by itself.
  [[gnu::always_inline]] Term(const Term& other) noexcept : address_(other.address_) {
    if (is_owner()) text()->owners.fetch_add(1, std::memory_order_relaxed);
  }
  Term(Term&& other) noexcept : address_(std::exchange(other.address_, 0)) {}
  Term& operator=(Term other) noexcept {
    std::swap(address_, other.address_);
    return *this;
  }
  [[gnu::always_inline]] ~Term() {
    if (is_owner() && text()->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) destroy();
  }

  /// A copy that does not keep the text alive, as a `string_view` does not, and nor do its copies.
  /// Threads can copy it freely, where they would otherwise fight over the count of owners.
  Term borrowed() const {
    Term copy;
    copy.address_ = address_ & ~kOwnerBit;
    return copy;
  }

  /// A borrowed copy whose text is in `memory`, and lasts as long as that.
  Term copied_to(std::pmr::memory_resource& memory) const;

  static Term iri(std::string_view text) { return make(Kind::Iri, text); }
  /// An IRI of the vocabulary, which is kept until the process ends and so can be borrowed for
  /// good.
  static Term lasting_iri(std::string_view text);
  static Term blank(std::string_view label) { return make(Kind::Blank, label); }
  static Term literal(std::string_view text) { return make(Kind::Plain, text); }
  /// `annotation` is the language of a `Tagged` literal or the datatype of a `Typed` one.
  static Term make(Kind kind, std::string_view value, std::string_view annotation = {});
  static Term decode(std::string_view encoded);
  /// An IRI, or a blank node for "_:label": the reverse of `name()`.
  static Term named(std::string_view name);

  explicit operator bool() const { return address_ != 0; }
  Kind kind() const { return text() ? static_cast<Kind>(*bytes()) : Kind::None; }
  bool is_iri() const { return kind() == Kind::Iri; }
  bool is_blank() const { return kind() == Kind::Blank; }
  bool is_literal() const { return text() && !is_iri() && !is_blank(); }

  /// The IRI, the label or the lexical form, without escapes.
  [[gnu::always_inline]] std::string_view value() const {
    return text() ? encoded().substr(text()->value_start) : "";
  }
  std::string_view annotation() const;
  /// `value()`, with "_:" before the label of a blank node.
  std::string name() const;
  /// Whether `value()` can be written between its delimiters as it is.
  bool needs_no_escapes() const { return text()->needs_no_escapes; }
  bool is_utf8() const { return text()->is_utf8; }

  /// Starts fetching the text into the processor's cache.
  void prefetch() const { __builtin_prefetch(text()); }

  // Both are part of the stored formats.
  [[gnu::always_inline]] std::string_view encoded() const {
    return text() ? std::string_view(bytes(), text()->size) : "";
  }
  uint64_t hash() const { return text() ? text()->hash : 0; }

  [[gnu::always_inline]] bool operator==(const Term& other) const {
    return text() == other.text() || (hash() == other.hash() && has_same_text(other));
  }
  /// By value first, so that IRIs sort as their text does.
  std::strong_ordering operator<=>(const Term& other) const;

 private:
  friend class TermCache;

  /// The encoded bytes follow in the same allocation.
  struct Text {
    uint64_t hash;
    std::atomic<uint32_t> owners;
    uint32_t size;
    uint32_t value_start;
    bool needs_no_escapes;
    bool is_utf8;
  };

  static constexpr uintptr_t kOwnerBit = 1;

  Term(std::string_view encoded, uint64_t hash);
  bool is_owner() const { return (address_ & kOwnerBit) != 0; }
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  Text* text() const { return reinterpret_cast<Text*>(address_ & ~kOwnerBit); }
  const char* bytes() const { return reinterpret_cast<const char*>(text() + 1); }
  bool has_same_text(const Term& other) const;
  void destroy() noexcept;

  uintptr_t address_ = 0;  ///< Of the text, with `kOwnerBit`.
};

/// Makes terms, sharing the text of those made recently. For one thread.
class TermCache {
 public:
  const Term& make(Term::Kind kind, std::string_view value, std::string_view annotation = {});
  const Term& decode(std::string_view encoded);

 private:
  static constexpr size_t kSlots = 1024;

  std::vector<Term> recent_ = std::vector<Term>(kSlots);
  std::string scratch_;
};

/// The hash that terms use. Stored formats rely on it.
uint64_t hash_of(std::string_view bytes);

/// Whether an IRI may not hold this byte in N-Triples or SPARQL.
constexpr bool is_forbidden_in_iri(unsigned char byte) {
  return byte <= ' ' || byte == '<' || byte == '>' || byte == '"' || byte == '{' || byte == '}' ||
         byte == '|' || byte == '^' || byte == '`' || byte == '\\';
}

/// Not `noexcept`, which makes libstdc++ keep each hash in its node, a cache miss nearer.
struct TermHash {
  size_t operator()(const Term& term) const { return term.hash(); }
};

using Terms = std::vector<Term>;
using TermSet = std::unordered_set<Term, TermHash>;
template <class Value>
using TermMap = std::unordered_map<Term, Value, TermHash>;

/// All that `Term::lasting_iri` has made.
TermSet lasting_iris();

}  // namespace reconciler::rdf
