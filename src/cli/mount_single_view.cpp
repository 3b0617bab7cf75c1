#include "host.hpp"

namespace reconciler::cli {

void mount_single_view(Host& /*host*/) {}

}  // namespace reconciler::cli
