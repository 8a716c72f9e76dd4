#pragma once

#include <QListWidget>

#include "app/editor/commands/commands.h"
#include "rig/common/instances/instance_set.h"

namespace pinion {

// Thumbnails of a crowd's members, a page at a time, drawn one by one while the editor is idle. A click chooses one.
class Gallery : public QListWidget {
 public:
  static constexpr int kPage = 12;

  explicit Gallery(Commands& commands);
  void show_instances(const std::shared_ptr<const InstanceSet>& instances, bool faces);

 private:
  struct Drawn {
    std::shared_ptr<const Variants> variants;
    Member member;
    bool left_out = false;
    bool face = false;
    bool operator==(const Drawn&) const = default;
  };

  void draw_next();

  Commands& commands_;
  std::shared_ptr<const InstanceSet> instances_;
  int first_ = 0;
  bool faces_ = false;
  std::array<Drawn, kPage> drawn_;
  QTimer idle_;
};

}  // namespace pinion
