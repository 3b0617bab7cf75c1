#pragma once

#include <span>

#include "schema/headers.hpp"
#include "schema/spellings.hpp"

namespace reconciler::match {

/// A column while its role is being settled.
struct Column {
  Header header;
  const Spellings* spellings;
  ValueSample sample;
  Role role = Role::Text;
  bool is_headed = false;  ///< The role comes from the header.
  bool is_fixed = false;   ///< The user gave it.
};

bool has_role(std::span<const Column> columns, Role role);

/// Decides what the records are about, and so which of their names is their own.
void settle_subject(std::span<Column> columns);

/// Where nothing is called a name, takes the most telling text for one.
void find_unheaded_name(std::span<Column> columns);

}  // namespace reconciler::match
