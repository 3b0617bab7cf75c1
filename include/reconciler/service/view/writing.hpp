#pragma once

#include "reconciler/service/view/single_view.hpp"

/// Each call is durable when it returns, and changes nothing if it throws for bad input.
namespace reconciler::service::view {

/// Replaces the source by the one record in `body`, and describes it. Throws `Conflict` unless it
/// still has that version.
std::string correct_source(SingleView& view, std::string_view id, std::string_view version,
                           std::string_view body);
/// With `erase`, no later import brings it back.
void delete_source(SingleView& view, std::string_view id, bool erase);

// A person's decisions. Those that return something give the master that results.
int64_t merge_masters(SingleView& view, int64_t survivor, int64_t other);
int64_t take_out(SingleView& view, std::string_view source_id);
int64_t pin_value(SingleView& view, int64_t master, std::string_view field,
                  const nlohmann::json& value);
void withdraw_decision(SingleView& view, int64_t id);

}  // namespace reconciler::service::view
