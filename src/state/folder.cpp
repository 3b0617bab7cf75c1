#include "reconciler/state/folder.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

#include "reconciler/base/error.hpp"
#include "reconciler/base/output_file.hpp"
#include "reconciler/base/random.hpp"

namespace reconciler::state {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFolderFile = "folder.json";
constexpr int kFolderVersion = 1;
/// Not the tokens, which another process changes and which may be thrown away.
constexpr std::array kDatabases = {"state.db", "store.db", "single-view.db"};

}  // namespace

Folder::Folder(fs::path path) : path_(std::move(path)) {
  std::ifstream file(path_ / kFolderFile);
  if (!file) return;
  try {
    const auto saved = nlohmann::json::parse(file);
    if (saved.at("version") > kFolderVersion) {
      throw Error(Fault::System, "{} has format version {}, and this reconciler reads up to {}",
                  kFolderFile, saved.at("version").dump(), kFolderVersion);
    }
    stamp_ = {saved.at("id"), saved.at("epoch")};
    saved.at("databases").get_to(databases_);
    saved.at("stores").get_to(stores_);
  } catch (const nlohmann::json::exception&) {
    stamp_ = {};  // As if it were missing, which stamped databases give away.
  }
}

std::set<std::string> Folder::databases_present() const {
  std::set<std::string> names;
  for (const char* name : kDatabases) {
    if (fs::exists(path_ / name) && fs::file_size(path_ / name) > 0) names.insert(name);
  }
  return names;
}

std::optional<std::string> Folder::misfit() const {
  const std::set<std::string> present = databases_present();
  for (const std::string& name : databases_) {
    if (!present.contains(name)) return name + " is missing or empty";
  }
  if (!present.empty() && !present.contains("state.db")) return "state.db is missing or empty";
  for (const std::string& name : present) {
    const auto stamp = sqlite::read_stamp(path_ / name);
    if (!stamp && !databases_.contains(name)) continue;  // New, or from before there were stamps.
    if (stamp_.folder.empty()) return fmt::format("{} is missing or damaged", kFolderFile);
    if (!stamp || stamp->folder != stamp_.folder)
      return name + " comes from a backup or another data folder";
    // A crash while stamping leaves some one ahead.
    if (stamp->epoch < stamp_.epoch) return name + " is older than the other files";
    if (stamp->epoch > stamp_.epoch + 1) return name + " is newer than the other files";
  }
  return std::nullopt;
}

void Folder::stamp() {
  if (stamp_.folder.empty()) {
    stamp_ = {random_hex(16)};
    save();
  }
  ++stamp_.epoch;
  for (const std::string& name : databases_) sqlite::write_stamp(path_ / name, stamp_);
  save();
}

void Folder::adopt() {
  databases_ = databases_present();
  stamp();
}

void Folder::stamp_new_files() {
  const size_t known = databases_.size();
  for (const std::string& name : databases_present()) {
    if (databases_.insert(name).second) sqlite::write_stamp(path_ / name, stamp_);
  }
  if (databases_.size() > known) save();
}

void Folder::copy_to(const fs::path& target) const {
  std::vector<fs::path> files;
  for (const std::string& name : databases_present()) files.push_back(path_ / name);
  if (fs::exists(path_ / "tokens.db")) files.push_back(path_ / "tokens.db");
  sqlite::copy_together(files, target);
  if (fs::exists(path_ / "token")) fs::copy_file(path_ / "token", target / "token");
  Folder copy(target);
  copy.stores_ = stores_;
  copy.adopt();
}

void Folder::set_stores(std::set<std::string> stores) {
  stores_ = std::move(stores);
  save();
}

void Folder::save() const {
  OutputFile file(path_ / kFolderFile);
  file.write(nlohmann::ordered_json{
      {"version", kFolderVersion},
      {"id", stamp_.folder},
      {"epoch", stamp_.epoch},
      {"databases", databases_},
      {"stores",
       stores_}}.dump(2));
  file.commit();
}

}  // namespace reconciler::state
