#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace reconciler::mail {

/// One plain `name@host`. Safe to write in a header or an SMTP command.
class Address {
 public:
  static std::optional<Address> parse(std::string_view text);
  const std::string& text() const { return text_; }

 private:
  explicit Address(std::string_view text) : text_(text) {}
  std::string text_;
};

struct Server {
  std::string url;  ///< `smtp://host:port` or `smtps://host:port`.
  Address from;
  std::string user;
  std::string password;
  /// Whether to insist on encryption. By default, unless the server is on this machine. It is used
  /// whenever it is offered.
  std::optional<bool> tls;
  std::string ca_file;  ///< Further authorities to trust, in PEM.
};

bool is_server_url(const std::string& url);

/// All but the attachment's content is our own ASCII text.
struct Message {
  Address to;
  std::string subject;
  std::string text;
  std::string attachment_name;
  std::string attachment_type;
  std::string attachment;
};

/// Returns once the server has accepted it, and else throws `Unavailable`, naming no address.
void send(const Server& server, const Message& message);

}  // namespace reconciler::mail
