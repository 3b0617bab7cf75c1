#include <malloc.h>
#include <semaphore.h>
#include <spdlog/spdlog.h>

#include <csignal>
#include <ctime>

#include "commands.hpp"
#include "data_folder.hpp"
#include "host.hpp"
#include "reconciler/http/server.hpp"
#include "server_flags.hpp"
#include "settings.hpp"

namespace reconciler::cli {
namespace {

struct ServeFlags {
  StoreFlags store;
  ServerFlags server;
  std::string host;
  int port = -1;
  bool trust_local = false;
};

sem_t stop_requests;

/// The first SIGTERM or SIGINT asks for a stop. The same signal again ends the process at once.
void catch_stop_signals() {
  sem_init(&stop_requests, 0, 0);
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { sem_post(&stop_requests); };
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  sigaction(SIGTERM, &action, nullptr);
  sigaction(SIGINT, &action, nullptr);
}

/// By itself malloc raises these limits, until each of its arenas keeps the most that it ever had.
void limit_idle_memory() {
  ::mallopt(M_TRIM_THRESHOLD, 1 << 20);
  ::mallopt(M_MMAP_THRESHOLD, 4 << 20);
}

/// Meanwhile gives back the freed memory that lies between what is in use.
void await_stop_signal() {
  constexpr time_t kSecondsBetweenTrims = 10;
  for (;; ::malloc_trim(0)) {
    const timespec until{.tv_sec = std::time(nullptr) + kSecondsBetweenTrims};
    if (sem_timedwait(&stop_requests, &until) == 0) return;
  }
}

http::ServerOptions read_server_options(const config::Section& settings, const ServeFlags& flags) {
  auto options = flags.server.options(settings);
  if (!flags.host.empty()) options.host = flags.host;
  if (flags.port >= 0) options.port = flags.port;
  options.trust_local = flags.trust_local;
  if (options.trust_local && !options.token.empty()) {
    spdlog::warn("--trust-local has no effect, since a token is set");
  }
  return options;
}

/// The link goes to a terminal or nowhere, since logs are kept and read by others.
void say_how_to_sign_in(const std::string& link) {
  for (FILE* stream : {stderr, stdout}) {
    if (::isatty(::fileno(stream)) == 0) continue;
    fmt::print(stream, "\nThis link signs you in, once, within {} minutes:\n  {}\n\n",
               http::SignInLink::kLifetime.count(), link);
    return;
  }
  spdlog::info("To sign in, use the token that 'reconciler token' prints for this data folder");
}

void run_server(const ServeFlags& flags) {
  std::signal(SIGPIPE, SIG_IGN);
  limit_idle_memory();
  const auto settings = open_settings(flags.server.config);
  const auto options = read_server_options(settings, flags);
  const HostSettings host_settings(settings, flags.store, options);

  DataFolder folder(options.data, host_settings.sparql);
  http::Router router;
  std::optional<Host> host;  // It outlasts the server, but the port is taken first.
  http::Server server(router, options);
  folder.lock().announce(server.local_url());
  host.emplace(host_settings, router);
  folder.note_new_files();
  catch_stop_signals();
  server.start();
  spdlog::info("Listening on {}", server.url());
  if (!options.trust_local || !options.token.empty()) {
    say_how_to_sign_in(
        host->sign_in.url(options.public_url.empty() ? server.local_url() : options.public_url));
  }

  await_stop_signal();
  spdlog::info("Stopping");
  server.stop();
  host->stop();
}

}  // namespace

void add_serve_commands(CLI::App& app) {
  const auto flags = std::make_shared<ServeFlags>();

  auto* serve = app.add_subcommand("serve", "Run the HTTP service and its page");
  auto* endpoint = serve->add_option("--endpoint", flags->store.endpoint,
                                     "A SPARQL endpoint [MU_SPARQL_ENDPOINT, the embedded store]");
  endpoint->type_name("URL");
  serve->add_option("--load", flags->store.load, "RDF files to add to the embedded store")
      ->type_name("FILE")
      ->excludes(endpoint);
  serve->add_option("--host", flags->host, "The address to listen on [HOST, 127.0.0.1]");
  serve->add_option("--port", flags->port, "The port; 0 picks a free one [PORT, 8080]")
      ->check(CLI::Range(0, 65535));
  serve->add_flag("--trust-local", flags->trust_local,
                  "Let everyone on this machine in as an admin, without a token");
  flags->server.add_to(*serve);
  serve->footer(
      "Examples:\n"
      "  reconciler serve --load persons.trig\n"
      "  reconciler serve --endpoint http://localhost:8890/sparql --data /var/lib/reconciler");
  serve->callback([flags] { run_server(*flags); });
}

}  // namespace reconciler::cli
