#pragma once

#include "io/files.h"
#include "rig/framework/scene/scene.h"

namespace pinion {

// Part `index` of `of`, counted from 0.
struct Shard {
  int index = 0;
  int of = 1;
};

// A file for each member, with its name in place of `{}`, and `manifest.json` beside them. Each file appears whole
// as soon as it is done. Any split into shards writes the same bytes as one run.
void write_members(const Document& document, const Scene& scene, const FilePath& pattern, Shard shard = {},
                   const std::string& creature = "");

// For an engine: each base once, with its clips and a blendshape for every trait, and a table of what makes each
// member. With several bases, their files are numbered.
void write_for_engine(const Document& document, const Scene& scene, const std::vector<FilePath>& models,
                      const FilePath& table, const std::string& creature = "");

}  // namespace pinion
