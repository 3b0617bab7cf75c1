#include "reconciler/mail/mail.hpp"

#include <curl/curl.h>
#include <fmt/chrono.h>

#include <algorithm>
#include <cctype>
#include <ctime>
#include <memory>
#include <vector>

#include "reconciler/base/error.hpp"
#include "reconciler/base/random.hpp"

namespace reconciler::mail {
namespace {

constexpr size_t kMaxAddressBytes = 254;
constexpr long kTimeoutSeconds = 20;

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// Words of letters, digits and `signs`, with one dot between them.
bool is_dotted(std::string_view text, std::string_view signs) {
  const auto allowed = [&](unsigned char c) {
    return c == '.' || (c < 0x80 && std::isalnum(c) != 0) || signs.find(c) != signs.npos;
  };
  return !text.empty() && std::ranges::all_of(text, allowed) && !text.starts_with('.') &&
         !text.ends_with('.') && text.find("..") == text.npos;
}

/// Empty if it is no URL.
std::string url_part(const std::string& url, CURLUPart part) {
  const Owned<CURLU> parsed(curl_url(), curl_url_cleanup);
  char* text = nullptr;
  if (curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK ||
      curl_url_get(parsed.get(), part, &text, 0) != CURLUE_OK) {
    return {};
  }
  const Owned<void> owned(text, curl_free);
  return text;
}

bool needs_tls(const Server& server) {
  const std::string host = url_part(server.url, CURLUPART_HOST);
  return server.tls.value_or(host != "localhost" && host != "127.0.0.1" && host != "[::1]");
}

void set_encryption(CURL* curl, const Server& server) {
  const bool insists = needs_tls(server) || server.url.starts_with("smtps://");
  curl_easy_setopt(curl, CURLOPT_USE_SSL, long{insists ? CURLUSESSL_ALL : CURLUSESSL_TRY});
  if (!server.ca_file.empty()) {
    curl_easy_setopt(curl, CURLOPT_CAINFO, server.ca_file.c_str());
  } else if (!insists) {
    // Where plain text would do, so does the certificate that a local relay made for itself.
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 0L);
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, 0L);
  }
}

Owned<curl_slist> list_of(const std::vector<std::string>& lines) {
  curl_slist* list = nullptr;
  for (const std::string& line : lines) list = curl_slist_append(list, line.c_str());
  return {list, curl_slist_free_all};
}

Owned<curl_slist> headers_of(const Address& from, const Message& message) {
  return list_of({
      fmt::format("Date: {:%a, %d %b %Y %H:%M:%S} +0000", fmt::gmtime(std::time(nullptr))),
      fmt::format("Message-ID: <{}{}>", random_hex(16), from.text().substr(from.text().find('@'))),
      "From: " + from.text(),
      "To: " + message.to.text(),
      "Subject: " + message.subject,
      "Auto-Submitted: auto-generated",
  });
}

Owned<curl_mime> body_of(CURL* curl, const Message& message) {
  Owned<curl_mime> body(curl_mime_init(curl), curl_mime_free);
  std::string text;
  for (const char c : message.text) text += c == '\n' ? "\r\n" : std::string(1, c);
  curl_mimepart* part = curl_mime_addpart(body.get());
  curl_mime_data(part, text.data(), text.size());
  curl_mime_type(part, "text/plain; charset=utf-8");

  part = curl_mime_addpart(body.get());
  curl_mime_data(part, message.attachment.data(), message.attachment.size());
  curl_mime_filename(part, message.attachment_name.c_str());
  curl_mime_type(part, message.attachment_type.c_str());
  curl_mime_encoder(part, "base64");
  return body;
}

}  // namespace

std::optional<Address> Address::parse(std::string_view text) {
  const size_t at = text.find('@');
  if (at == text.npos || text.size() > kMaxAddressBytes ||
      !is_dotted(text.substr(0, at), "#$&'*+-/=?^_`{}~") || !is_dotted(text.substr(at + 1), "-")) {
    return std::nullopt;
  }
  return Address(text);
}

bool is_server_url(const std::string& url) {
  return (url.starts_with("smtp://") || url.starts_with("smtps://")) &&
         !url_part(url, CURLUPART_HOST).empty();
}

void send(const Server& server, const Message& message) {
  const Owned<CURL> handle(curl_easy_init(), curl_easy_cleanup);
  CURL* curl = handle.get();
  const auto recipients = list_of({message.to.text()});
  const auto headers = headers_of(server.from, message);
  const auto body = body_of(curl, message);
  curl_easy_setopt(curl, CURLOPT_URL, server.url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROXY, "");
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT, kTimeoutSeconds);
  set_encryption(curl, server);
  if (!server.user.empty()) {
    curl_easy_setopt(curl, CURLOPT_USERNAME, server.user.c_str());
    curl_easy_setopt(curl, CURLOPT_PASSWORD, server.password.c_str());
  }
  curl_easy_setopt(curl, CURLOPT_MAIL_FROM, server.from.text().c_str());
  curl_easy_setopt(curl, CURLOPT_MAIL_RCPT, recipients.get());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_MIMEPOST, body.get());
  const CURLcode result = curl_easy_perform(curl);
  if (result == CURLE_OK) return;
  long reply = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply);
  throw Error(
      Fault::Unavailable, "The mail was not sent: {}",
      reply >= 400 ? fmt::format("the server answered {}", reply) : curl_easy_strerror(result));
}

}  // namespace reconciler::mail
