#pragma once

#include "app/editor/commands/commands.h"

// From the selection, and from a dialog that is made of its parameters, to the arguments of a command.
namespace pinion {

// Nothing if the artist cancels. Throws if the selection lacks something that the command needs.
std::optional<Arguments> completed(Commands& commands, const Command& command, Arguments given);

bool asks_anything(const Command& command, const Arguments& given);
bool is_asked_for_file(const Command& command);

}  // namespace pinion
