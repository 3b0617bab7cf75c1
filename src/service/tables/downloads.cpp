#include "reconciler/service/tables/downloads.hpp"

#include <algorithm>
#include <cctype>

#include "reconciler/base/error.hpp"
#include "reconciler/base/output_file.hpp"
#include "reconciler/base/random.hpp"

namespace reconciler::service {
namespace {

constexpr size_t kDownloadNameBytes = 16;

/// Such as "0f…9a.csv". It leads nowhere outside the folder, and no unfinished file has one.
bool is_download_name(std::string_view name) {
  const auto plain = [](unsigned char c) { return std::isalnum(c) != 0; };
  const size_t dot = 2 * kDownloadNameBytes;
  return name.find('.') == dot && std::ranges::all_of(name.substr(0, dot), plain) &&
         std::ranges::all_of(name.substr(dot + 1), plain);
}

bool is_live_download(const std::filesystem::path& file) {
  std::error_code error;
  const auto written = std::filesystem::last_write_time(file, error);
  return !error && written + Downloads::kLifetime > std::chrono::file_clock::now();
}

}  // namespace

Downloads::Downloads(std::filesystem::path folder, uint64_t most_bytes)
    : folder_(std::move(folder)), most_bytes_(most_bytes) {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (!error) std::filesystem::permissions(folder_, std::filesystem::perms::owner_all, error);
  if (error) throw Error(Fault::System, "Cannot create {}: {}", folder_.string(), error.message());
  for (const auto& file : std::filesystem::directory_iterator(folder_)) {
    if (file.path().extension() == ".part") {
      std::filesystem::remove(file);  // Left by a crash.
    } else if (is_download_name(file.path().filename().string())) {
      used_bytes_ += file.file_size();
    }
  }
  delete_expired();
  janitor_.emplace(cron::Pattern::parse("* * * * *"), [this] { delete_expired(); });
}

std::string Downloads::add(std::string_view extension,
                           const std::function<void(const table::Sink&)>& write) {
  std::string name = fmt::format("{}.{}", random_hex(kDownloadNameBytes), extension);
  uint64_t size = 0;
  try {
    OutputFile file(folder_ / name);
    write([&](std::string_view bytes) {
      size += bytes.size();
      if ((used_bytes_ += bytes.size()) > most_bytes_) {
        throw Error(Fault::Unavailable,
                    "There is no room for this result until older links expire. Ask for the table "
                    "itself with Accept: text/csv, or raise tables.max_stored_mb");
      }
      file.write(bytes);
    });
    file.commit();
  } catch (...) {
    used_bytes_ -= size;
    throw;
  }
  return name;
}

std::filesystem::path Downloads::find(std::string_view name) const {
  if (is_download_name(name) && is_live_download(folder_ / name)) return folder_ / name;
  throw Error(Fault::NotFound, "This link is unknown or has expired; links last {} hours",
              kLifetime.count());
}

// What cannot be deleted now is tried again next time.
void Downloads::delete_expired() {
  std::error_code error;
  for (std::filesystem::directory_iterator file(folder_, error), end; file != end;
       file.increment(error)) {
    if (!is_download_name(file->path().filename().string()) || is_live_download(*file)) continue;
    const uint64_t size = file->file_size(error);
    if (!error && std::filesystem::remove(*file, error)) {
      used_bytes_ -= std::min(size, used_bytes_.load());
    }
  }
}

}  // namespace reconciler::service
