#include "commands.hpp"
#include "data_lock.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/http/tokens.hpp"
#include "server_flags.hpp"
#include "settings.hpp"

namespace reconciler::cli {
namespace {

struct TokenFlags {
  http::ServerOptions options() const { return server.options(open_settings(server.config)); }

  ServerFlags server;
  std::string name;
  std::string role;
};

/// A token made up for a mistyped folder would open nothing.
const std::filesystem::path& existing_folder(const std::filesystem::path& folder) {
  if (!std::filesystem::is_directory(folder)) {
    throw Error(Fault::NotFound, "There is no data folder '{}'; name the server's with --data",
                folder.string());
  }
  create_data_folder(folder);  // For private files.
  return folder;
}

void print_operators_token(const TokenFlags& flags) {
  const auto options = flags.options();
  if (options.token.empty()) existing_folder(options.data);
  fmt::print("{}\n", http::access_token(options));
}

void add_token(const TokenFlags& flags) {
  const auto folder = flags.options().data;
  // Tokens may be handed out before the first start, in a folder that is named on purpose.
  if (!flags.server.data.empty() && !std::filesystem::exists(folder)) {
    create_data_folder(folder);
    fmt::print(stderr, "Created the data folder '{}'\n", folder.string());
  }
  const http::Caller caller{flags.name, http::kRoles.find(flags.role).value()};
  fmt::print("{}\n", http::Tokens(existing_folder(folder)).add(caller));
}

void list_tokens(const TokenFlags& flags) {
  for (const auto& [caller, since] : http::Tokens(existing_folder(flags.options().data)).list()) {
    fmt::print("{}\t{}\t{}\n", caller.name, http::kRoles(caller.role), since);
  }
}

void remove_token(const TokenFlags& flags) {
  http::Tokens(existing_folder(flags.options().data)).remove(flags.name);
}

}  // namespace

void add_token_command(CLI::App& app) {
  const auto flags = std::make_shared<TokenFlags>();

  auto* token = app.add_subcommand("token", "Print the operator's token, or manage named ones");
  flags->server.add_to(*token);
  token->footer(
      "Examples:\n"
      "  curl -H \"Authorization: Bearer $(reconciler token)\" http://localhost:8080/merges\n"
      "  reconciler token add ada --role clerk");
  token->callback([flags, token] {
    if (token->get_subcommands().empty()) print_operators_token(*flags);
  });

  const auto add_action = [&](const char* name, const char* help, auto* action) {
    auto* command = token->add_subcommand(name, help);
    flags->server.add_to(*command);
    return command->callback([flags, action] { action(*flags); });
  };
  auto* add = add_action("add", "Make a named token and print it, this once", add_token);
  add->add_option("NAME", flags->name, "Who will hold it")->required();
  add->add_option("--role", flags->role, "What they may do")
      ->required()
      ->check(CLI::IsMember(
          std::vector<std::string>(http::kRoles.all.begin(), http::kRoles.all.end())));
  add_action("list", "Print each token's name, role and time of making", list_tokens);
  add_action("remove", "Revoke a token, also for a server that is running", remove_token)
      ->add_option("NAME", flags->name, "Whose it is")
      ->required();
}

}  // namespace reconciler::cli
