#pragma once

#include "connection.hpp"
#include "exchange.hpp"

namespace reconciler::http {

/// Reads one request and answers it. False if the connection cannot take another.
bool serve_request(Site& site, Connection& connection);

/// Answers without reading on, as the last thing on this connection.
void refuse_request(Connection& connection, const Refusal& refusal);

}  // namespace reconciler::http
