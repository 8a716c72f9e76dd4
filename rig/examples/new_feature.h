#pragma once

#include "rig/framework/document/document.h"

namespace pinion {

template <class Data>
Data& add_new(Document& document, const Id& id, const std::string& name, SettingValues settings = {},
              const Id& input = "") {
  Data data;
  data.id = id;
  data.name = name;
  data.settings = std::move(settings);
  data.input = input;
  return document.setup.features.add(data);
}

}  // namespace pinion
