#pragma once

#include <memory>

#include "connection.hpp"
#include "exchange.hpp"

namespace reconciler::http {

/// HTTP/1.1 as cpp-httplib reads and writes it, with the remedies for its traps.
class Protocol {
 public:
  explicit Protocol(Site& site);
  ~Protocol();

  struct Bound {
    Descriptor socket;
    int port;
  };
  /// A socket that listens where the site's options say.
  Bound bind();
  /// Reads one request and answers it. False if the connection cannot take another.
  bool serve_request(Connection& connection);
  /// Answers without reading.
  static void refuse(Connection& connection, int status, std::string_view detail);

 private:
  class Library;
  std::unique_ptr<Library> library_;
};

}  // namespace reconciler::http
