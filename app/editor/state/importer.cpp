#include "app/editor/state/importer.h"

#include <QCoreApplication>
#include <QProcess>
#include <QTemporaryDir>

#include "core/progress.h"
#include "io/io.h"

namespace pinion {

Document open_apart(const FilePath& path, Notes& notes) {
  if (extension_of(path) == ".pinion") return open_document(path, notes);
  const QTemporaryDir folder;
  const QString project = folder.filePath("model.pinion");
  QProcess importer;
  importer.start(qEnvironmentVariable("PINION_IMPORTER", QCoreApplication::applicationDirPath() + "/pinion"),
                 {"export", "-o", project, QString::fromStdString(absolute(path).string())});
  if (!importer.waitForStarted()) return open_document(path, notes);
  try {
    while (importer.state() != QProcess::NotRunning && !importer.waitForFinished(50)) report_progress(0);
  } catch (const Cancelled&) {
    importer.kill();
    importer.waitForFinished();
    throw;
  }
  if (importer.exitStatus() == QProcess::CrashExit)
    throw Error("{}: the importer crashed on it, so it is probably damaged; your work is untouched", path.string());
  for (const QByteArray& line : importer.readAllStandardError().split('\n')) {
    if (line.startsWith("note: ")) notes.push_back(line.mid(6).toStdString());
    if (line.startsWith("pinion: ")) throw Error("{}", line.mid(8).toStdString());
  }
  return open_document(project.toStdString(), notes);
}

const FileReaders& files_apart() {
  static const FileReaders readers{[](const std::string& path, Notes& notes) { return open_apart(path, notes); },
                                   local_files().weights, local_files().bytes};
  return readers;
}

}  // namespace pinion
