#pragma once

#include <map>

#include "core/base.h"

namespace pinion {

using ZipEntries = std::map<std::string, std::string>;

// The same entries always give the same bytes.
std::string write_zip(const ZipEntries& entries);
ZipEntries read_zip(std::string_view bytes);

}  // namespace pinion
