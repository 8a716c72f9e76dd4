# What core, rig and io link. The installed CMake package looks for the same ones.
set(engine_packages assimp Eigen3 embree fmt glm hwy meshoptimizer nlohmann_json OpenEXR PNG TBB ZLIB)
foreach(package IN LISTS engine_packages)
  find_package(${package} REQUIRED)
endforeach()

include(cmake/PlainLibrary.cmake)
pinion_find_engine_libraries()
pinion_require_plain_libraries()
