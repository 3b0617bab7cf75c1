#pragma once

#include <span>
#include <vector>

#include "schema/encoded.hpp"

namespace reconciler::match {

/// A hash of one part of a value, or 0 for a blank. Not for `KeyPart::kEach`.
uint64_t hash_of_part(const Value& value, const KeyPart& part, const RoleTraits& role);

/// Adds a record's keys under one rule: none if it lacks a part. The parts may have changed places.
void add_keys(const Encoded& records, std::span<const Field> fields, uint32_t record,
              const KeyRule& rule, std::vector<uint64_t>& keys);

inline bool gives_several_keys(const KeyRule& rule) {
  return rule.size() == 1 && rule[0].kind == KeyPart::kEach;
}

/// For each part, a short hash of it in each of the first `count` records.
std::vector<std::vector<uint32_t>> hash_parts(const Encoded& records, std::span<const Field> fields,
                                              size_t count, std::span<const KeyPart> parts,
                                              const Workers& workers);

}  // namespace reconciler::match
