find_package(CLI11 REQUIRED)
reconciler_module(cli ROW 6
  USES base config cron telemetry mail rdf table text select merge match dedupe golden store state service http
  PUBLIC CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(reconciler main.cpp)
target_link_libraries(reconciler PRIVATE reconciler_cli)
set_target_properties(reconciler PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
