#include "commands.hpp"
#include "data_folder.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/base/random.hpp"
#include "server_flags.hpp"
#include "settings.hpp"

namespace reconciler::cli {
namespace {

struct FolderFlags {
  ServerFlags server;
  std::string endpoint;
  std::string target;
};

std::filesystem::path existing_folder(const config::Section& settings, const FolderFlags& flags) {
  std::filesystem::path folder = data_path(settings, flags.server.data);
  if (!std::filesystem::is_directory(folder))
    throw Error(Fault::NotFound, "There is no data folder '{}'; name it with --data",
                folder.string());
  return folder;
}

void back_up(const FolderFlags& flags) {
  namespace fs = std::filesystem;
  const fs::path folder = existing_folder(open_settings(flags.server.config), flags);
  if (!fs::exists(folder / "state.db"))
    throw Error(Fault::NotFound, "'{}' has no state.db, so it is no data folder", folder.string());
  const fs::path target = (fs::path(flags.target) / "").parent_path();
  if (fs::exists(target) && (!fs::is_directory(target) || !fs::is_empty(target)))
    throw Error(Fault::Conflict, "'{}' exists; a backup needs a new or empty folder", flags.target);
  // Under another name until it is whole, so that no half of one passes for a backup.
  const fs::path draft = fmt::format("{}.{}.partial", target.string(), random_hex(4));
  create_data_folder(draft);
  try {
    state::Folder(folder).copy_to(draft);
    fs::rename(draft, target);
  } catch (const std::exception&) {
    fs::remove_all(draft);
    throw;
  }
  fmt::print("Backed up {} to {}.\n", folder.string(), target.string());
}

void adopt(const FolderFlags& flags) {
  const config::Section settings = open_settings(flags.server.config);
  const int64_t dropped =
      adopt_folder(existing_folder(settings, flags),
                   store::read_sparql_options(settings.section("store"), flags.endpoint));
  fmt::print("Adopted. {} held reviews were dropped; sweeps raise those that still hold.\n",
             dropped);
}

}  // namespace

void add_folder_commands(CLI::App& app) {
  const auto flags = std::make_shared<FolderFlags>();
  auto* backup = app.add_subcommand("backup", "Copy the data folder, also while it is served");
  backup->add_option("FOLDER", flags->target, "A new or empty folder")->required();
  flags->server.add_to(*backup);
  backup->footer("Example:\n  reconciler backup /backups/2027-01-31 --data /var/lib/reconciler");
  backup->callback([flags] { back_up(*flags); });

  auto* adoption = app.add_subcommand(
      "adopt", "Accept a data folder whose files do not fit, or its store's new address");
  flags->server.add_to(*adoption);
  adoption->add_option("--endpoint", flags->endpoint, "The store's address [MU_SPARQL_ENDPOINT]")
      ->type_name("URL");
  adoption->footer("Example:\n  reconciler adopt --data data --endpoint http://db:8890/sparql");
  adoption->callback([flags] { adopt(*flags); });
}

}  // namespace reconciler::cli
