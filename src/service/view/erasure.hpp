#pragma once

#include "catalog.hpp"

// What an erasure remembers of a source, as keyed hashes, so that no import brings it back.
namespace reconciler::service::view {

using Marks = std::vector<std::string>;

/// Its id in its system, and its values under any id.
Marks record_marks(const state::Source& source, const match::Records& records, size_t row);

/// Knows a person whose record has changed: by the name and birth date with an address, a phone or
/// a number, or by the name with an email address.
class PersonMarks {
 public:
  /// `renaming` is as in a source, if the records' columns are not yet named by their fields.
  PersonMarks(const match::Records& records, const match::Model& model,
              const std::string& renaming = {});

  /// Those that hold within this system, and with `everywhere` also those for any other.
  Marks of(size_t row, const std::string& system, bool everywhere) const;

 private:
  const match::Records& records_;
  std::vector<std::pair<match::Role, size_t>> columns_;  ///< In the order of their roles.
};

/// `versions` are its states. If it is its master's last source, the person is erased with it.
void remember_erasure(state::ViewFile& file, const match::Model& model,
                      const std::vector<state::Source>& versions);

}  // namespace reconciler::service::view
