#include <semaphore.h>
#include <spdlog/spdlog.h>

#include <csignal>

#include "commands.hpp"
#include "data_lock.hpp"
#include "host.hpp"
#include "reconciler/http/server.hpp"
#include "settings.hpp"

namespace reconciler::cli {
namespace {

struct ServeFlags {
  StoreFlags store;
  std::string data;
  std::string host;
  int port = -1;
  std::string config;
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

void await_stop_signal() {
  while (sem_wait(&stop_requests) != 0) continue;
}

http::ServerOptions read_server_options(const config::Section& settings, const ServeFlags& flags) {
  auto options = http::ServerOptions::read(settings.section("server"));
  if (!flags.data.empty()) options.data = flags.data;
  if (!flags.host.empty()) options.host = flags.host;
  if (flags.port >= 0) options.port = flags.port;
  return options;
}

void run_server(const ServeFlags& flags) {
  std::signal(SIGPIPE, SIG_IGN);
  const auto settings = open_settings(flags.config);
  const auto options = read_server_options(settings, flags);
  std::optional<DataLock> lock;  // Declared first, as it must outlast the features.
  Host host(settings, flags.store, options.data);
  host.mount();

  lock.emplace(options.data);
  http::Server server(host.router(), options);
  lock->announce(server.url());
  host.start();
  catch_stop_signals();
  server.start();
  spdlog::info("Listening on {}", server.url());

  await_stop_signal();
  spdlog::info("Stopping");
  server.stop();
  host.stop();
}

void print_access_token(const ServeFlags& flags) {
  const auto options = read_server_options(open_settings(flags.config), flags);
  // A token made up for a mistyped folder would open nothing.
  if (options.token.empty() && !std::filesystem::is_directory(options.data)) {
    throw Error(Fault::NotFound, "There is no data folder '{}'; name the server's with --data",
                options.data.string());
  }
  if (options.token.empty()) create_data_folder(options.data);
  fmt::print("{}\n", http::access_token(options));
}

void add_server_folder_options(CLI::App& command, ServeFlags& flags) {
  command.add_option("--data", flags.data, "The data folder [RECONCILER_DATA, ./data]")
      ->type_name("DIR");
  command.add_option("--config", flags.config, "The settings file [RECONCILER_CONFIG]")
      ->type_name("FILE");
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
  add_server_folder_options(*serve, *flags);
  serve->footer(
      "Examples:\n"
      "  reconciler serve --load persons.trig\n"
      "  reconciler serve --endpoint http://localhost:8890/sparql --data /var/lib/reconciler");
  serve->callback([flags] { run_server(*flags); });

  auto* token = app.add_subcommand("token", "Print the token that authorises HTTP calls");
  add_server_folder_options(*token, *flags);
  token->footer(
      "Example:\n"
      "  curl -H \"Authorization: Bearer $(reconciler token)\" http://localhost:8080/merges");
  token->callback([flags] { print_access_token(*flags); });
}

}  // namespace reconciler::cli
