#include "connection.hpp"

#include <curl/curl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include "reconciler/base/error.hpp"
#include "reconciler/telemetry/call.hpp"

namespace reconciler::store {
namespace {

using CurlText = std::unique_ptr<char, decltype(&curl_free)>;
using HeaderList = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

constexpr long kConnectSeconds = 5;

HeaderList request_headers(Format format) {
  // Virtuoso writes XML three times as fast as JSON.
  std::vector<std::string> lines = {
      format == Format::VirtuosoTurtle
          ? "Accept: text/turtle"
          : "Accept: application/sparql-results+xml, application/sparql-results+json;q=0.9",
      "mu-auth-sudo: true", "Expect:"};
  const telemetry::Call& call = telemetry::current_call();
  if (!call.id.empty()) lines.push_back("mu-call-id: " + call.id);
  if (!call.session.empty()) lines.push_back("mu-session-id: " + call.session);
  if (!call.trail.empty()) lines.push_back("mu-call-id-trail: " + call.trail);
  curl_slist* list = nullptr;
  for (const std::string& line : lines) list = curl_slist_append(list, line.c_str());
  return {list, curl_slist_free_all};
}

int note_socket(void* socket, curl_socket_t opened, curlsocktype /*purpose*/) {
  *static_cast<int*>(socket) = opened;
  return CURL_SOCKOPT_OK;
}

/// Virtuoso holds back the end of a reply until the part before it is acknowledged, which Linux
/// otherwise delays by 40 ms. The option lasts only until the next read.
void acknowledge_at_once(int socket) {
  const int on = 1;
  ::setsockopt(socket, IPPROTO_TCP, TCP_QUICKACK, &on, sizeof on);
}

struct Download {
  const int& socket;
  Reply& reply;
  bool awaits_answer = false;
};

/// libcurl sends a request again, unasked, if a kept-alive connection closes without a word, as
/// mu-authorization's does after a minute. That would hide an update that may still land.
int allow_sending(void* data, char* /*to*/, char* /*from*/, int /*to_port*/, int /*from_port*/) {
  auto* download = static_cast<Download*>(data);
  download->reply.was_sent = true;
  return std::exchange(download->awaits_answer, true) ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

size_t take_header(char* /*bytes*/, size_t /*one*/, size_t size, void* download) {
  acknowledge_at_once(static_cast<Download*>(download)->socket);
  static_cast<Download*>(download)->awaits_answer = false;
  return size;
}

size_t take_body(char* bytes, size_t one, size_t size, void* download) {
  static_cast<Download*>(download)->reply.body.append(bytes, size);
  return take_header(bytes, one, size, download);
}

std::string header_of(CURL* curl, const char* name) {
  curl_header* header = nullptr;
  return curl_easy_header(curl, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK ? header->value
                                                                                 : "";
}

bool offers_digest(CURL* curl) {
  long offered = 0;
  curl_easy_getinfo(curl, CURLINFO_HTTPAUTH_AVAIL, &offered);
  return (offered & CURLAUTH_DIGEST) != 0;
}

using Url = std::unique_ptr<CURLU, decltype(&curl_url_cleanup)>;

Url parse_url(const std::string& text) {
  Url url(curl_url(), curl_url_cleanup);
  curl_url_set(url.get(), CURLUPART_URL, text.c_str(), 0);
  return url;
}

CurlText part_of(const Url& url, CURLUPart part) {
  char* text = nullptr;
  curl_url_get(url.get(), part, &text, 0);
  return {text, curl_free};
}

}  // namespace

Connection::Connection(const SparqlOptions& options)
    : curl_(curl_easy_init(), curl_easy_cleanup), has_user_(!options.user.empty()) {
  CURL* curl = curl_.get();
  if (curl == nullptr) throw Error(Fault::System, "Cannot start libcurl");
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_PROXY, "");  // A stray http_proxy must not see the register.
  curl_easy_setopt(curl, CURLOPT_TIMEOUT, static_cast<long>(options.timeout.count()));
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
  curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, 1L << 18);
  curl_easy_setopt(curl, CURLOPT_SOCKOPTFUNCTION, note_socket);
  curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, take_header);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_body);
  curl_easy_setopt(curl, CURLOPT_PREREQFUNCTION, allow_sending);
  if (!options.ca_file.empty()) curl_easy_setopt(curl, CURLOPT_CAINFO, options.ca_file.c_str());
  if (has_user_) {
    curl_easy_setopt(curl, CURLOPT_USERNAME, options.user.c_str());
    curl_easy_setopt(curl, CURLOPT_PASSWORD, options.password.c_str());
  }
}

Reply Connection::post(const std::string& url, std::string_view field, std::string_view text,
                       Format format) {
  CURL* curl = curl_.get();
  const CurlText encoded(curl_easy_escape(curl, text.data(), static_cast<int>(text.size())),
                         curl_free);
  if (!encoded) throw Error(Fault::Store, "A request of {} bytes is too long to send", text.size());
  const std::string form = fmt::format("{}={}", field, encoded.get());
  const HeaderList headers = request_headers(format);
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  if ((has_user_ || part_of(parse_url(url), CURLUPART_USER)) && !schemes_by_url_.contains(url)) {
    if (Reply challenge = learn_scheme(url); challenge.status == 0) return challenge;
  }
  curl_easy_setopt(curl, CURLOPT_HTTPAUTH, schemes_by_url_[url]);
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, form.c_str());
  return perform(curl);
}

/// A store may show anonymous callers less instead of asking who they are, so basic credentials go
/// unasked. They show the password, though, so not to a store that offers digest.
Reply Connection::learn_scheme(const std::string& url) {
  // A handle that has seen a challenge takes the next one for a refusal.
  const decltype(curl_) probe(curl_easy_duphandle(curl_.get()), curl_easy_cleanup);
  CURL* curl = probe.get();
  curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_NONE);
  curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
  Reply reply = perform(curl);
  reply.was_sent = false;
  if (reply.status != 0)
    schemes_by_url_[url] = offers_digest(curl) ? CURLAUTH_DIGEST | CURLAUTH_ONLY : CURLAUTH_BASIC;
  return reply;
}

Reply Connection::perform(CURL* curl) {
  Reply reply;
  Download download{socket_, reply};
  curl_easy_setopt(curl, CURLOPT_PREREQDATA, &download);
  curl_easy_setopt(curl, CURLOPT_SOCKOPTDATA, &socket_);
  curl_easy_setopt(curl, CURLOPT_HEADERDATA, &download);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &download);
  if (const CURLcode code = curl_easy_perform(curl); code != CURLE_OK) {
    return {
        .problem = curl_easy_strerror(code == CURLE_ABORTED_BY_CALLBACK ? CURLE_GOT_NOTHING : code),
        .timed_out = code == CURLE_OPERATION_TIMEDOUT,
        .was_sent = reply.was_sent};
  }
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
  reply.content_type = header_of(curl, "Content-Type");
  reply.is_from_virtuoso = header_of(curl, "Server").starts_with("Virtuoso/");
  reply.partial = reply.status == 206 || header_of(curl, "X-SQL-State") == "S1TAT";
  return reply;
}

std::string public_part(const std::string& url) {
  const Url parts = parse_url(url);
  for (const CURLUPart secret : {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_QUERY}) {
    curl_url_set(parts.get(), secret, nullptr, 0);
  }
  const CurlText text = part_of(parts, CURLUPART_URL);
  return text ? text.get() : "a malformed URL";
}

}  // namespace reconciler::store
