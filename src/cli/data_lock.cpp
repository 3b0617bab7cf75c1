#include "data_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <fstream>

#include "reconciler/base/error.hpp"

namespace reconciler::cli {
namespace {

std::string shell_quoted(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + "'";
}

[[noreturn]] void refuse_taken_folder(const std::filesystem::path& lock, const std::string& route) {
  const auto folder = lock.parent_path().string();
  std::string url;
  std::ifstream(lock) >> url;
  if (url.empty()) throw Error(Fault::Conflict, "Another reconciler is using {}", folder);
  throw Error(Fault::Conflict,
              "The server at {} is using {}. Go through it instead:\n"
              "  curl {}-H \"Authorization: Bearer $(reconciler token --data {})\" {}",
              url, folder, route.empty() ? "" : "-X POST ", shell_quoted(folder),
              shell_quoted(url + (route.empty() ? "/report" : route)));
}

}  // namespace

void create_data_folder(const std::filesystem::path& folder) {
  ::umask(S_IRWXG | S_IRWXO);
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    throw Error(Fault::System, "Cannot create the data folder '{}': {}", folder.string(),
                error.message());
  }
}

DataLock::DataLock(const std::filesystem::path& folder, const std::string& equivalent_route)
    : path_(folder / "reconciler.lock") {
  create_data_folder(folder);
  file_ = Descriptor(::open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!file_) throw_system_error("write", path_.string());
  if (::flock(file_.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK) refuse_taken_folder(path_, equivalent_route);
    throw_system_error("lock", path_.string());
  }
  if (::ftruncate(file_.get(), 0) != 0) throw_system_error("write", path_.string());
}

void DataLock::announce(std::string url) const {
  url += '\n';
  if (::pwrite(file_.get(), url.data(), url.size(), 0) < 0) {
    throw_system_error("write", path_.string());
  }
}

}  // namespace reconciler::cli
