#include "reconciler/rdf/term.hpp"

#define XXH_INLINE_ALL
#include <simdjson.h>
#include <xxhash.h>

#include <array>
#include <cstring>
#include <limits>
#include <mutex>

#include "reconciler/base/error.hpp"

namespace reconciler::rdf {
namespace {

using Kind = Term::Kind;

bool is_annotated(Kind kind) { return kind == Kind::Tagged || kind == Kind::Typed; }

void encode(std::string& out, Kind kind, std::string_view value, std::string_view annotation) {
  out.assign(1, static_cast<char>(kind));
  if (is_annotated(kind)) out.append(annotation).push_back('\0');
  out.append(value);
}

bool has_escapes(Kind kind, std::string_view value) {
  constexpr uint8_t kInIri = 1;
  constexpr uint8_t kInLiteral = 2;
  static constexpr auto kEscaped = [] {
    std::array<uint8_t, 256> table{};
    for (int byte = 0; byte < 256; ++byte) {
      if (is_forbidden_in_iri(byte)) table[byte] |= kInIri;
      if (byte < ' ' || byte == '"' || byte == '\\') table[byte] |= kInLiteral;
    }
    return table;
  }();
  uint8_t found = 0;
  for (const unsigned char byte : value) found |= kEscaped[byte];
  return (found & (kind == Kind::Iri ? kInIri : kInLiteral)) != 0;
}

struct Lasting {
  std::mutex mutex;
  TermSet terms;
};

Lasting& lasting() {
  static auto* const kNeverFreed = new Lasting;
  return *kNeverFreed;
}

}  // namespace

TermSet lasting_iris() {
  const std::lock_guard lock(lasting().mutex);
  return lasting().terms;
}

Term Term::lasting_iri(std::string_view text) {
  const std::lock_guard lock(lasting().mutex);
  return lasting().terms.insert(iri(text)).first->borrowed();
}

uint64_t hash_of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

Term::Term(std::string_view encoded, uint64_t hash) {
  if (encoded.size() > std::numeric_limits<uint32_t>::max()) {
    throw Error(Fault::TooLarge, "An RDF term is longer than 4 GB");
  }
  const auto kind = static_cast<Kind>(encoded.front());
  const auto size = static_cast<uint32_t>(encoded.size());
  const auto value_start = static_cast<uint32_t>(is_annotated(kind) ? encoded.find('\0') + 1 : 1);
  void* memory = ::operator new(sizeof(Text) + size);
  new (memory) Text{hash,
                    1,
                    size,
                    value_start,
                    !has_escapes(kind, encoded.substr(value_start)),
                    simdjson::validate_utf8(encoded)};
  address_ = reinterpret_cast<uintptr_t>(memory) | kOwnerBit;
  std::memcpy(static_cast<char*>(memory) + sizeof(Text), encoded.data(), size);
}

Term Term::copied_to(std::pmr::memory_resource& memory) const {
  const Text& own = *text();
  void* place = memory.allocate(sizeof(Text) + own.size, alignof(Text));
  new (place) Text{own.hash, 0, own.size, own.value_start, own.needs_no_escapes, own.is_utf8};
  std::memcpy(static_cast<char*>(place) + sizeof(Text), bytes(), own.size);
  Term copy;
  copy.address_ = reinterpret_cast<uintptr_t>(place);
  return copy;
}

bool Term::has_same_text(const Term& other) const { return encoded() == other.encoded(); }

void Term::destroy() noexcept { ::operator delete(text()); }

Term Term::make(Kind kind, std::string_view value, std::string_view annotation) {
  std::string encoded;
  encode(encoded, kind, value, annotation);
  return decode(encoded);
}

Term Term::decode(std::string_view encoded) {
  return encoded.empty() ? Term() : Term(encoded, hash_of(encoded));
}

Term Term::named(std::string_view name) {
  return name.starts_with("_:") ? blank(name.substr(2)) : iri(name);
}

std::string_view Term::annotation() const {
  return is_annotated(kind()) ? encoded().substr(1, text()->value_start - 2) : "";
}

std::string Term::name() const { return std::string(is_blank() ? "_:" : "").append(value()); }

std::strong_ordering Term::operator<=>(const Term& other) const {
  if (text() == other.text()) return std::strong_ordering::equal;
  const auto order = value() <=> other.value();
  return std::is_neq(order) ? order : encoded() <=> other.encoded();
}

const Term& TermCache::make(Kind kind, std::string_view value, std::string_view annotation) {
  encode(scratch_, kind, value, annotation);
  return decode(scratch_);
}

const Term& TermCache::decode(std::string_view encoded) {
  const uint64_t hash = hash_of(encoded);
  Term& term = recent_[hash % kSlots];
  if (term.hash() != hash || term.encoded() != encoded) term = Term(encoded, hash);
  return term;
}

}  // namespace reconciler::rdf
