#include "table_files.hpp"

#include <nlohmann/json.hpp>

namespace reconciler::http {

std::vector<std::string> with_read_options(std::vector<std::string> parameters) {
  for (const table::OptionHelp& option : table::kReadOptions) parameters.emplace_back(option.name);
  return parameters;
}

void describe_reading(const table::Origin& origin, const std::vector<std::string>& warnings,
                      nlohmann::ordered_json& answer) {
  if (const std::string read = origin.description(); !read.empty()) answer["read"] = read;
  if (origin.is_workbook) {
    answer["sheet"] = origin.sheet;
    answer["sheets"] = origin.sheets;
  }
  if (!warnings.empty()) answer["warnings"] = warnings;
}

Response workbook_answer(const Producer& write) {
  const auto file = std::make_shared<InputFile>("The workbook", write);
  Response response =
      Response::stream(kWorkbookType, [file](const Sink& sink) { sink(file->bytes()); });
  response.produces = file->bytes().size();
  return response;
}

}  // namespace reconciler::http
