#include "app/player/player.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include "rig/stage/stage_edits.h"
#include "viewport/handles.h"
#include "viewport/live_film.h"
#include "viewport/moment.h"
#include "viewport/offscreen.h"

namespace pinion {
namespace {

class PlayerWindow {
 public:
  explicit PlayerWindow(const std::string& title) {
    if (glfwInit() == GLFW_FALSE) throw Error("the player needs a display; 'pinion render' does not");
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    handle = glfwCreateWindow(1280, 720, title.c_str(), nullptr, nullptr);
    if (handle == nullptr) {
      glfwTerminate();
      throw Error("the graphics driver does not offer OpenGL 3.3");
    }
    glfwMakeContextCurrent(handle);
    glfwSwapInterval(1);
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetStyle().WindowRounding = ImGui::GetStyle().FrameRounding = 4;
    ImGui::GetStyle().WindowBorderSize = 0;
    ImGui_ImplGlfw_InitForOpenGL(handle, true);
    ImGui_ImplOpenGL3_Init("#version 330 core");
  }
  ~PlayerWindow() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    glfwTerminate();
  }
  PlayerWindow(const PlayerWindow&) = delete;
  PlayerWindow& operator=(const PlayerWindow&) = delete;

  GLFWwindow* handle = nullptr;
};

class Player {
 public:
  Player(const Document& document, const Scene& scene, const PlayerStart& start)
      : document_(document), scene_(scene), once_(start.once) {
    const float rate = Settings(document.settings).number("export.fps");
    for (const Shot& shot : document.film.shots) {
      const StageCamera* camera = document.setup.features.find<StageCamera>(shot.camera);
      entries_.push_back(
          {shot.name, shot_clip(document, scene, shot), camera, static_cast<float>(shot.first_frame) / rate});
    }
    for (const Clip& clip : all_clips(document, scene)) entries_.push_back({clip.name, clip});
    entries_.push_back({"(still pose)", {.seconds = 0}});
    const Entry* first = start.clip.empty() ? entries_.data() : find_by_name(entries_, start.clip);
    if (first == nullptr) clip_named(document, scene, start.clip);
    choose(*first);
  }

  // False when it is time to close.
  bool draw(GLFWwindow* window, Renderer& renderer) {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
    const ImGuiIO& io = ImGui::GetIO();
    camera_.size = {std::max(io.DisplaySize.x, 1.F), std::max(io.DisplaySize.y, 1.F)};
    const float before = seconds_, end = entry_->clip.seconds;
    if (playing_) seconds_ += io.DeltaTime;
    const bool has_ended = seconds_ > end;
    if (has_ended)
      seconds_ = end > entry_->start ? entry_->start + std::fmod(seconds_ - entry_->start, end - entry_->start)
                                     : entry_->start;
    show_controls();
    follow_mouse(io);
    if (seconds_ != before) film_.restart();
    Moment moment(document_, scene_, *playback_, seconds_);
    if (through_ != nullptr) camera_.look_through(lens_at(*through_, scene_, moment.pose));
    moment.picture.moving = seconds_ != before || ImGui::IsAnyMouseDown();
    moment.picture.camera = camera_;
    moment.picture.pixel_ratio = io.DisplayFramebufferScale.x;
    const bool is_improving =
        lit_ ? film_.draw(renderer, moment.picture, document_) : (renderer.draw(moment.picture), false);
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glfwSwapBuffers(window);
    (playing_ && (end > 0 || once_)) || is_improving ? glfwPollEvents() : glfwWaitEventsTimeout(0.2);
    return glfwWindowShouldClose(window) == 0 && !ImGui::IsKeyPressed(GLFW_KEY_ESCAPE) && !(once_ && has_ended);
  }

 private:
  struct Entry {
    std::string name;
    Clip clip;
    const StageCamera* camera = nullptr;
    float start = 0;
  };

  void choose(const Entry& entry) {
    entry_ = &entry;
    seconds_ = entry.start;
    through_ = entry.camera;
    playback_.emplace(document_, scene_, entry.clip);
    const std::vector<Vec3> points = points_to_frame(
        document_, scene_, *playback_, frame_times(entry.clip.seconds, 8 / std::max(entry.clip.seconds, 1.F)));
    camera_ = {.size = camera_.size, .scene_size = std::max(scene_.size(), bounds_of(points).diagonal())};
    camera_.frame(points);
    film_.restart();
  }

  void show_controls() {
    constexpr int kFixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove;
    ImGui::SetNextWindowPos({8, 8});
    ImGui::SetNextWindowBgAlpha(0.5F);
    ImGui::SetNextWindowSizeConstraints({140, 0}, {320, std::max(camera_.size.y - 64, 40.F)});
    ImGui::Begin("clips", nullptr, kFixed | ImGuiWindowFlags_AlwaysAutoResize);
    for (const Entry& entry : entries_) {
      ImGui::PushID(&entry);
      if (ImGui::Selectable(entry.name.c_str(), &entry == entry_)) choose(entry);
      ImGui::PopID();
    }
    ImGui::End();
    ImGui::SetNextWindowPos({8, camera_.size.y - 44});
    ImGui::SetNextWindowSize({camera_.size.x - 16, 36});
    ImGui::SetNextWindowBgAlpha(0.5F);
    ImGui::Begin("time", nullptr, kFixed);
    if (ImGui::Button(playing_ ? "Pause" : "Play", {56, 0}) || ImGui::IsKeyPressed(GLFW_KEY_SPACE, false))
      playing_ = !playing_;
    ImGui::SameLine();
    ImGui::Checkbox("Lit", &lit_);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    if (ImGui::SliderFloat("##seconds", &seconds_, entry_->start, entry_->clip.seconds, "%.2f s")) playing_ = false;
    ImGui::End();
  }

  void follow_mouse(const ImGuiIO& io) {
    if (io.WantCaptureMouse) return;
    const Camera before = camera_;
    const Vec2 moved(io.MouseDelta.x, io.MouseDelta.y);
    if (ImGui::IsMouseDragging(ImGuiMouseButton_Left)) camera_.orbit(moved);
    if (ImGui::IsMouseDragging(ImGuiMouseButton_Middle) || ImGui::IsMouseDragging(ImGuiMouseButton_Right))
      camera_.pan(moved);
    if (io.MouseWheel != 0) camera_.zoom(io.MouseWheel);
    if (camera_ != before) through_ = nullptr;
  }

  const Document& document_;
  const Scene& scene_;
  bool once_;
  std::vector<Entry> entries_;
  const Entry* entry_ = nullptr;
  const StageCamera* through_ = nullptr;
  std::optional<Playback> playback_;
  Camera camera_;
  LiveFilm film_;
  float seconds_ = 0;
  bool playing_ = true;
  bool lit_ = false;
};

}  // namespace

int run_player(const Document& document, const Scene& scene, const PlayerStart& start) {
  Player player(document, scene, start);
  const PlayerWindow window(start.title);
  Renderer renderer(glfwGetProcAddress);
  int frames = 1;
  while (player.draw(window.handle, renderer)) ++frames;
  return frames;
}

}  // namespace pinion
