#include "client.hpp"

namespace reconciler::store {

SparqlStore::SparqlStore(SparqlOptions options)
    : client_(std::make_unique<SparqlClient>(std::move(options))) {}

SparqlStore::~SparqlStore() = default;

std::string SparqlStore::address() const { return public_part(client_->options().endpoint); }

uint64_t SparqlStore::unanswered_updates() const { return client_->unanswered_updates(); }

std::chrono::steady_clock::duration SparqlStore::silence() const { return client_->silence(); }

void SparqlStore::ping() {
  client_->ping();
  client_->next_probe.store({});  // Every job starts here, and must see all that there is.
}

}  // namespace reconciler::store
