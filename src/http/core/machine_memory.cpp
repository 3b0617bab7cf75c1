#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "reconciler/http/options.hpp"

namespace reconciler::http {
namespace {

size_t limit_in_file(const std::filesystem::path& path) {
  size_t limit = 0;
  return std::ifstream(path) >> limit ? limit : SIZE_MAX;  // It may be absent, or say "max".
}

/// The lowest limit of this process's groups and their parents, in versions 2 and 1.
size_t control_group_limit() {
  size_t least = SIZE_MAX;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool is_v2 = line.starts_with("0::/");
    if (!is_v2 && line.find(":memory:/") == std::string::npos) continue;
    std::filesystem::path folder = is_v2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    const char* file = is_v2 ? "memory.max" : "memory.limit_in_bytes";
    least = std::min(least, limit_in_file(folder / file));
    for (const auto& group : std::filesystem::path(line.substr(line.find('/') + 1))) {
      least = std::min(least, limit_in_file((folder /= group) / file));
    }
  }
  return least;
}

}  // namespace

size_t default_import_memory() {
  size_t memory =
      std::min<size_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE), control_group_limit());
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (::getrlimit(resource, &limit) == 0) memory = std::min<size_t>(memory, limit.rlim_cur);
  }
  return memory / 4 * 3;
}

}  // namespace reconciler::http
