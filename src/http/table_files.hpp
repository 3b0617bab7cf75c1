#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "reconciler/http/response.hpp"
#include "reconciler/table/form.hpp"

/// What the routes that take or give tables share.
namespace reconciler::http {

constexpr const char* kWorkbookType =
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

/// A route's own parameters, and those of `table::kReadOptions`.
std::vector<std::string> with_read_options(std::vector<std::string> parameters);

/// Adds `read`, `sheet`, `sheets` and `warnings`, as far as there is something to say.
void describe_reading(const table::Origin& origin, const std::vector<std::string>& warnings,
                      nlohmann::ordered_json& answer);

/// The workbook is made at once, so that one past its limits is refused with a status.
Response workbook_answer(const Producer& write);

}  // namespace reconciler::http
