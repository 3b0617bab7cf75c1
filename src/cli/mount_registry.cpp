#include "host.hpp"

namespace reconciler::cli {

void mount_registry(Host& /*host*/) {}

}  // namespace reconciler::cli
