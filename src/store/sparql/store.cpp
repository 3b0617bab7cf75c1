#include "client.hpp"

namespace reconciler::store {

SparqlStore::SparqlStore(SparqlOptions options)
    : client_(std::make_unique<SparqlClient>(std::move(options))) {}

SparqlStore::~SparqlStore() = default;

std::string SparqlStore::address() const { return public_part(client_->options().endpoint); }

void SparqlStore::ping() { client_->ping(); }

}  // namespace reconciler::store
