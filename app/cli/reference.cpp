#include <nlohmann/json.hpp>
#include <ostream>

#include "app/cli/commands.h"
#include "rig/edit/catalog.h"

namespace pinion {
namespace {

nlohmann::ordered_json describe_parameter(const Parameter& parameter) {
  nlohmann::ordered_json json{{"name", parameter.key},
                              {"type", parameter.type_name()},
                              {"takes", parameter.accepted()},
                              {"required", parameter.is_required()},
                              {"help", parameter.help}};
  if (parameter.type == Parameter::Type::choice) json["choices"] = parameter.choices;
  const auto note_default = [&]<class Held>(const Held& held) {
    if constexpr (!std::is_same_v<Held, Ids>) json["default"] = held;
  };
  if (parameter.initial) std::visit(note_default, *parameter.initial);
  return json;
}

std::string parameter_in_words(const Parameter& parameter) {
  const std::string initial = parameter.initial ? to_text(*parameter.initial) : "";
  const std::string left_out = parameter.is_required() ? "" : initial.empty() ? "; optional" : "; default " + initial;
  return fmt::format("`{}` ({}{}): {}", parameter.key, parameter.accepted(), left_out, parameter.help);
}

void print_reference(std::ostream& out) {
  out << "# Every edit\n\nRun one with `pinion do IN COMMAND KEY=VALUE... -o OUT`; [Commands](commands.md#do) has the "
         "rules.\n"
         "Each also takes `creature`, and any [setting](settings.md).\n";
  const auto heading_of = [](const Command& command) {
    return command.menu.empty() ? "Edit" : command.menu.substr(0, command.menu.find('/'));
  };
  Texts headings;
  for (const Command& command : all_commands()) {
    if (!contains(headings, heading_of(command))) headings.push_back(heading_of(command));
  }
  for (const std::string& heading : headings) {
    out << "\n## " << heading << "\n\n| command | does | parameters |\n|---|---|---|\n";
    for (const Command& command : all_commands()) {
      if (heading_of(command) != heading) continue;
      std::string parameters;
      for (const Parameter& parameter : command.parameters)
        parameters += (parameters.empty() ? "" : "<br>") + parameter_in_words(parameter);
      out << fmt::format("| `{}` | {}. {} | {} |\n", command.name, command.label, command.help, parameters);
    }
  }
}

}  // namespace

int run_commands(const Request& request, Console console) {
  if (!request.json) {
    print_reference(console.out);
    return 0;
  }
  auto list = nlohmann::ordered_json::array();
  for (const Command& command : all_commands()) {
    auto parameters = nlohmann::ordered_json::array();
    for (const Parameter& parameter : command.parameters) parameters.push_back(describe_parameter(parameter));
    list.push_back({{"name", command.name},
                    {"label", command.label},
                    {"menu", command.menu},
                    {"help", command.help},
                    {"parameters", parameters}});
  }
  console.out << list.dump(1) << '\n';
  return 0;
}

}  // namespace pinion
