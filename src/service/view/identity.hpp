#pragma once

#include "catalog.hpp"

// Whether two records are the same one, apart from what their ids say.
namespace reconciler::service::view {

bool is_own_name(match::Role role);
/// That of a column, or of a field that the matcher has made of one.
std::optional<match::Role> role_of(const match::Model& model, std::string_view field);

/// A record's values but for its id, whatever their order, their columns' names and their case.
std::string content_of(const match::Records& records, size_t row, const std::string& id_field);
std::string content_of(const state::Source& source);

/// The source, and those of its master that have the same content, unless they all have.
Serials with_its_copies(state::ViewFile& file, const state::Source& source);

/// The same for rows that have the same values in the same fields, whatever their ids.
std::vector<uint64_t> copy_keys(const Batch& batch);

/// Each separation with the undecided exact copies of its sources on their sides.
state::Decisions with_copies(state::Decisions decisions, const Batch& batch);

/// Changes whenever the source does, and is never that of another source with its id.
std::string version_of(const state::Source& source);

enum class Likeness { Same, Unknown, Stranger };

/// Whether `fresh` can be a later state of `old`. A housemate or a namesake is none, however much
/// they share. Else it is if it keeps the name, or if the matcher's evidence is for it.
Likeness likeness_of(state::Source old, state::Source fresh, const match::Model& model);

struct Corrected {
  std::string document;
  bool loses_any = false;  ///< Whether the system has given a corrected field yet another value.
};

/// `fresh`, with each value that was corrected in `old` and that its system has not changed since.
Corrected with_corrections(const state::Source& old, const std::string& fresh);

}  // namespace reconciler::service::view
