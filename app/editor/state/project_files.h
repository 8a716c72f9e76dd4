#pragma once

#include <QWidget>

#include "app/editor/state/recovery.h"

namespace pinion {

// Opening, saving and exporting the editor's document, with the questions that go with them.
class ProjectFiles : public QObject {
 public:
  ProjectFiles(Editor& editor, QWidget& window);

  void open(const QString& path);
  void open_example(const std::string& name);
  void open_empty();
  void recover(const Recovery::Orphan& orphan, const std::function<void()>& then);

  bool save();
  bool save_as();
  void export_to(const QString& path, bool current_clip_only);
  // Asks about unsaved work; false if the artist wants to stay.
  bool may_leave();

  // All are empty if the artist cancels.
  QString ask_to_open(const QString& title, const QString& filter = model_filter()) const;
  QStringList ask_to_open_several(const QString& title, const QString& filter) const;
  QString ask_to_save(const QString& title, const QString& filter) const;
  static QString model_filter();
  static QStringList recent();

  std::function<void()> opened = [] {};
  std::function<void()> model_opened = [] {};

 private:
  void load(const QString& name, const QString& project, std::function<Document(Notes&)> read,
            const std::function<void()>& then = {});
  bool save_to(const QString& path);
  void offer_autosave(const QString& project, const std::string& damage);
  bool modified() const { return !saved_ || !(*saved_ == editor_.workspace().settled().document); }
  void update_state();

  Editor& editor_;
  QWidget& window_;
  Recovery recovery_;
  QString name_ = "Untitled";
  QString project_;                             // empty until it has been saved as one
  std::pair<qint64, qint64> on_disk_;           // its time and size, when it was last read or written
  std::optional<Document> saved_ = Document();  // none for recovered work
};

}  // namespace pinion
