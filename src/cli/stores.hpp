#pragma once

#include <filesystem>
#include <memory>

#include "reconciler/store/embedded_store.hpp"
#include "reconciler/store/sparql_store.hpp"

namespace reconciler::cli {

inline std::filesystem::path embedded_store_file(const std::filesystem::path& data_folder) {
  return data_folder / "store.db";
}

/// The SPARQL store if there is an endpoint, and else the one embedded in the data folder.
inline std::unique_ptr<store::QuadStore> open_store(const store::SparqlOptions& sparql,
                                                    const std::filesystem::path& data_folder) {
  if (!sparql.endpoint.empty()) return std::make_unique<store::SparqlStore>(sparql);
  return std::make_unique<store::EmbeddedStore>(embedded_store_file(data_folder));
}

}  // namespace reconciler::cli
