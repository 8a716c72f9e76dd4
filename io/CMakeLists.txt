pinion_library(pinion_io)
target_compile_definitions(pinion_io PUBLIC PINION_VERSION="${PROJECT_VERSION}")
# The order matters: Debian's Draco exports another tinygltf under the same names, and Assimp 6 another zip_close.
target_link_libraries(pinion_io PUBLIC pinion_rig
  PRIVATE pinion_resources Plain::tinygltf Plain::zip assimp::assimp Plain::draco nlohmann_json::nlohmann_json Plain::tinyobjloader
          Plain::deflate Plain::tiff Plain::tiffxx Plain::webp meshoptimizer::meshoptimizer ZLIB::ZLIB OpenEXR::OpenEXR)
if(PINION_SANITIZE)
  file(GLOB_RECURSE parsers fbx/*.cpp import/*.cpp project/*.cpp)
  set_source_files_properties(${parsers} PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()
