#pragma once

#include <QMainWindow>

#include "app/editor/state/project_files.h"

namespace pinion {

// Gives the editor its voice: news and the progress of jobs in the status bar, and refusals and notes in a banner,
// which this returns.
QWidget* make_messages(Editor& editor, QMainWindow& window);
// A banner for each piece of work that an editor left behind when it did not close.
QWidget* make_recovery_offers(ProjectFiles& files);

}  // namespace pinion
