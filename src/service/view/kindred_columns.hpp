#pragma once

#include "posted.hpp"

namespace reconciler::service::view {

/// For those of the posted `columns` that mean the same as one of the view's `fields`, that field.
/// It goes by names, roles and shared values, and leaves a column alone when in doubt.
std::map<std::string, std::string> find_kindred_columns(state::ViewFile& file,
                                                        const match::Settings& settings,
                                                        const Posted& posted,
                                                        const std::vector<std::string>& columns,
                                                        const std::vector<std::string>& fields);

}  // namespace reconciler::service::view
