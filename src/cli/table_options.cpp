#include "table_options.hpp"

#include "reconciler/base/error.hpp"

namespace reconciler::cli {

void add_named_options(CLI::App& command, std::span<const table::OptionHelp> options,
                       std::map<std::string, std::string>& given) {
  for (const table::OptionHelp& option : options) {
    const std::string name(option.name);
    const auto store = [&given, name](const std::string& value) { given[name] = value; };
    command.add_option_function<std::string>("--" + name, store, std::string(option.help))
        ->type_name(std::string(option.value));
  }
}

table::Form result_form(const std::string& output, bool is_table) {
  const table::Form form = table::form_of(output);
  if (is_table || form != table::Form::Workbook) return form;
  throw Error(Fault::WrongCall, "This result is no table, so it cannot be written as {}", output);
}

void tell_origin(const table::Reader& reader) {
  const std::string read = reader.origin().description();
  if (!read.empty()) fmt::print(stderr, "{} was read as {}\n", reader.name(), read);
}

}  // namespace reconciler::cli
