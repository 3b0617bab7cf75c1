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

HeaderList request_headers() {
  // Virtuoso writes XML three times as fast as JSON; the proxies answer JSON regardless.
  std::vector<std::string> lines = {
      "Accept: application/sparql-results+xml, application/sparql-results+json;q=0.9",
      "mu-auth-sudo: true", "Expect:"};
  const telemetry::Call& call = telemetry::current_call();
  if (!call.id.empty()) lines.push_back("mu-call-id: " + call.id);
  if (!call.session.empty()) lines.push_back("mu-session-id: " + call.session);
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
  std::string& body;
};

size_t take_header(char* /*bytes*/, size_t /*one*/, size_t size, void* download) {
  acknowledge_at_once(static_cast<Download*>(download)->socket);
  return size;
}

size_t take_body(char* bytes, size_t one, size_t size, void* download) {
  static_cast<Download*>(download)->body.append(bytes, size);
  return take_header(bytes, one, size, download);
}

std::string header_of(CURL* curl, const char* name) {
  curl_header* header = nullptr;
  return curl_easy_header(curl, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK ? header->value
                                                                                 : "";
}

}  // namespace

Connection::Connection(const SparqlOptions& options) : curl_(curl_easy_init(), curl_easy_cleanup) {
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
  curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BASIC | CURLAUTH_DIGEST);
  if (!options.user.empty()) {
    curl_easy_setopt(curl, CURLOPT_USERNAME, options.user.c_str());
    curl_easy_setopt(curl, CURLOPT_PASSWORD, options.password.c_str());
  }
}

Reply Connection::post(const std::string& url, std::string_view field, std::string_view text) {
  CURL* curl = curl_.get();
  const CurlText encoded(curl_easy_escape(curl, text.data(), static_cast<int>(text.size())),
                         curl_free);
  if (!encoded) throw Error(Fault::Store, "A request of {} bytes is too long to send", text.size());
  const std::string form = fmt::format("{}={}", field, encoded.get());
  const HeaderList headers = request_headers();
  Reply reply;
  Download download{socket_, reply.body};
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, form.c_str());
  curl_easy_setopt(curl, CURLOPT_SOCKOPTDATA, &socket_);
  curl_easy_setopt(curl, CURLOPT_HEADERDATA, &download);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &download);
  if (const CURLcode code = curl_easy_perform(curl); code != CURLE_OK) {
    return {.problem = curl_easy_strerror(code), .timed_out = code == CURLE_OPERATION_TIMEDOUT};
  }
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
  reply.content_type = header_of(curl, "Content-Type");
  reply.partial = reply.status == 206 || header_of(curl, "X-SQL-State") == "S1TAT";
  return reply;
}

std::string public_part(const std::string& url) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parts(curl_url(), curl_url_cleanup);
  curl_url_set(parts.get(), CURLUPART_URL, url.c_str(), 0);
  for (const CURLUPart secret : {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_QUERY}) {
    curl_url_set(parts.get(), secret, nullptr, 0);
  }
  char* text = nullptr;
  curl_url_get(parts.get(), CURLUPART_URL, &text, 0);
  const CurlText owned(text, curl_free);
  return text ? text : "a malformed URL";
}

}  // namespace reconciler::store
