#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "io/fbx/record.h"
#include "io/limits.h"
#include "io/project/project_file.h"
#include "io/project/zip.h"
#include "tests/io/gltf_text.h"

TEST_CASE("A full disk leaves the earlier file whole, and nothing else", "[files]") {
  const std::string name = GENERATE("out.pinion", "out.glb", "out.fbx", "out.obj");
  const TemporaryFolder folder;
  const Snapshot model = sausage();
  write(model, folder / name);
  const std::string earlier = read_file(folder / name);
  const int files = folder.file_count();

  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  std::vector<std::string> refusals;
  for (const std::size_t room : {std::size_t{0}, earlier.size() / 2, earlier.size() - 1}) {
    const rlimit tight{room, usual.rlim_max};
    setrlimit(RLIMIT_FSIZE, &tight);
    try {
      write(model, folder / name);
    } catch (const Error& error) {
      refusals.emplace_back(error.what());
    }
    setrlimit(RLIMIT_FSIZE, &usual);
  }
  std::signal(SIGXFSZ, handler);
  REQUIRE(count(refusals) == 3);
  CHECK_THAT(refusals[2], Contains(name) && Contains("cannot be written"));
  CHECK(read_file(folder / name) == earlier);
  CHECK(folder.file_count() == files);
}

TEST_CASE("A kill at any moment of writing leaves the earlier file whole", "[files]") {
  constexpr int kPieces = 4;
  const int last = GENERATE(range(0, kPieces + 1));
  const TemporaryFolder folder;
  write_file(folder / "work.pinion", "earlier");
  const pid_t child = fork();
  if (child == 0) {
    OutputFiles files;
    files.add(folder / "work.pinion", [&](const Sink& sink) {
      for (int piece = 0; piece < kPieces; ++piece)
        piece == last ? void(raise(SIGKILL)) : sink(std::string(100'000, 'x'));
    });
    raise(SIGKILL);
  }
  int status = 0;
  waitpid(child, &status, 0);
  REQUIRE(WIFSIGNALED(status));
  CHECK(read_file(folder / "work.pinion") == "earlier");
}

TEST_CASE("A damaged project names its damaged part, and a newer one is refused", "[files]") {
  const std::string whole = write_project(sausage().document);
  const auto changed = [&](const std::function<void(nlohmann::json&, std::string&)>& change) {
    ZipEntries entries = read_zip(whole);
    auto json = nlohmann::json::parse(entries["document.json"]);
    change(json, entries["arrays.bin"]);
    entries["document.json"] = json.dump();
    return read_project(write_zip(entries));
  };
  CHECK(changed([](auto&, auto&) {}) == sausage().document);
  CHECK_THROWS_WITH(changed([](auto& json, auto&) { json["version"] = kFormatVersion + 1; }), Contains("newer Pinion"));
  CHECK_THROWS_WITH(changed([](auto& json, auto&) { json["clips"][0]["seconds"] = "long"; }),
                    Contains("clips/seconds"));
  CHECK_THROWS_WITH(changed([](auto&, auto& arrays) { arrays.resize(10); }), Contains("meshes"));
  std::string flipped = whole;
  flipped[whole.find("arrays.bin") + 200] ^= 1;
  CHECK_THROWS_WITH(read_project(flipped), Contains("arrays.bin"));
  Document far_slot = sausage().document;
  Mesh& mesh = far_slot.setup.meshes[0].mesh.edit();
  mesh.polygon_slots.assign(mesh.polygon_count(), INT_MAX - 1);
  CHECK_THROWS_WITH(read_project(write_project(far_slot)), Contains("is damaged"));
}

TEST_CASE("A .glb that lacks its last few bytes is called cut short", "[files]") {
  const TemporaryFolder folder;
  write(sausage(), folder / "whole.glb");
  const std::string whole = read_file(folder / "whole.glb");
  const int lacking = GENERATE(1, 4, 8, 9, 100);
  std::ofstream(folder / "short.glb", std::ios::binary) << whole.substr(0, whole.size() - lacking);
  CHECK_THROWS_WITH(open_file(folder / "short.glb"), Contains("short.glb") && Contains("cut short"));
}

TEST_CASE("An index that no integer holds is refused", "[files]") {
  GltfText text({document_of(tube(2, 3, 1, 1))});
  text.json["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = GENERATE(7e110, -1.5);
  CHECK_THROWS_WITH(text.open(), Contains("where an index or a size should"));
}

TEST_CASE("Files past a limit are refused by what they claim", "[files]") {
  GltfText text({document_of(tube(2, 3, 1, 1))});
  SECTION("vertices") {
    text.json["accessors"][1]["count"] = limits::kVertices + 1;
    CHECK_THROWS_WITH(text.open(), Contains("20000001 vertices"));
  }
  SECTION("instances") {
    text.json["accessors"][1]["count"] = limits::kVertices / 2;
    for (int copy = 0; copy < 2; ++copy) text.json["nodes"].push_back({{"mesh", 0}});
    CHECK_THROWS_WITH(text.open(), Contains("30000000 vertices"));
  }
  SECTION("unpacked size") {
    text.json["buffers"][0]["byteLength"] = limits::kUnpackedBytes + 1;
    CHECK_THROWS_WITH(text.open(), Contains("bytes in a buffer"));
  }
  SECTION("joints") {
    text.json["nodes"] = std::vector<nlohmann::json>(limits::kNodes + 1, nlohmann::json::object());
    CHECK_THROWS_WITH(text.open(), Contains("200001 nodes"));
  }
  SECTION("nesting") {
    const auto deepen = [&](int to) {
      for (int n = count(text.json["nodes"]); n < to; ++n) text.json["nodes"].push_back({{"children", {n - 1}}});
      text.json["scenes"][0]["nodes"] = {to - 1};
    };
    deepen(limits::kNesting);
    CHECK(count(text.open().scene->meshes) == 1);
    deepen(limits::kNesting + 1);
    CHECK_THROWS_WITH(text.open(), Contains("levels of nesting"));
  }
  SECTION("a loop of nodes") {
    text.json["nodes"][0]["children"] = {0};
    CHECK_THROWS_WITH(text.open(), Contains("model.gltf"));
  }
}

TEST_CASE("Deep text is refused before a parser recurses into it", "[files]") {
  const auto [name, start, level] =
      GENERATE(table<std::string, std::string, std::string>({{"deep.gltf", "{\"a\":", "["},
                                                             {"deep.bvh", "HIERARCHY\n", "JOINT a\n{\n"},
                                                             {"deep.fbx", "; FBX 7.4.0 project file\n", "A: {\n"}}));
  std::string text = start;
  for (int depth = 0; depth < 100'000; ++depth) text += level;
  const TemporaryFolder folder;
  write_file(folder / name, text);
  CHECK_THROWS_WITH(open_file(folder / name), Contains(name) && Contains("nesting"));
}

TEST_CASE("A model makes Pinion read only regular files, and only as images and buffers", "[files]") {
  const TemporaryFolder folder;
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  write_file(folder / "diary.txt", "not a picture");
  GltfText text(sausage());
  Notes notes;
  text.json["textures"] = {{{"source", 0}}};
  text.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = {{"index", 0}};
  for (const char* name : {"pipe", "diary.txt"}) {
    text.json["images"] = {{{"uri", name}}};
    CHECK(text.open(folder, notes).document.setup.meshes.at(0).materials.at(0).maps[Material::colour_map].empty());
    CHECK_THAT(joined(notes), Contains(name));
  }
  text.json["buffers"][0]["uri"] = "pipe";
  CHECK_THROWS_WITH(text.open(folder, notes), Contains("'pipe'") && Contains("regular file"));
  write_file(folder / "model.obj", "mtllib pipe\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  CHECK(count(open_file(folder / "model.obj").scene->meshes) == 1);
}
