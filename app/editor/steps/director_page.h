#pragma once

#include "app/editor/commands/commands.h"
#include "app/editor/widgets/form.h"
#include "app/editor/widgets/panel.h"

namespace pinion {

// What the pages of walks, swarms and crowds share: adding one, its terrain and path, and the selected marker.
class DirectorPage : public Panel {
 public:
  DirectorPage(Commands& commands, std::string kind, const char* add_command);

 protected:
  virtual void fill(Form& form, const Feature& feature) = 0;
  // The form is filled again whenever this changes.
  virtual std::string layout_of(const Feature& feature) const { return feature.id; }

  QWidget* short_button(const std::string& id, const QString& text) const {
    return button(commands_[id.c_str()], text);
  }
  void add_member_field(Form& form);

  Commands& commands_;

 private:
  void refresh() override;
  void fill_marker(const Id& marker);

  std::string kind_;
  QWidget *start_, *full_;
  Form *marker_, *form_;
};

}  // namespace pinion
