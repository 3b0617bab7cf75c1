#include "host.hpp"

namespace reconciler::cli {

void mount_tables(Host& /*host*/) {}

}  // namespace reconciler::cli
