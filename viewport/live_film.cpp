#include "viewport/live_film.h"

namespace pinion {

bool LiveFilm::draw(Renderer& renderer, const Picture& picture, const Document& document) {
  if (std::exchange(camera_, picture.camera) != picture.camera) restart();
  if (const std::pair wanted(document.settings, document.film.plate); !developer_ || wanted != developed_with_) {
    developer_.emplace(document.settings, document.film.plate);
    developed_with_ = wanted;
  }
  const int samples = std::max(Settings(document.settings).integer("render.samples"), 1);
  if (samples_ < samples) {
    renderer.expose(picture, {samples_++});
    developed_ = developer_->develop(renderer.exposed().at(Pass::full), false);
  }
  renderer.show(developed_, picture);
  return samples_ < samples;
}

}  // namespace pinion
