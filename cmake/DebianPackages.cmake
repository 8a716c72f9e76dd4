set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT Pinion)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME pinion)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The editor, the command line and the Python module.")
# dpkg-shlibdeps finds what is linked. These are loaded, or run, later.
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS "libgl1, libgl1-mesa-dri, hicolor-icon-theme, python3-numpy")
# The module fits one minor version of Python.
math(EXPR next_python "${Python3_VERSION_MINOR} + 1")
string(APPEND CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS ", python3 (>= 3.${Python3_VERSION_MINOR}~), python3 (<< 3.${next_python})")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS "ffmpeg, fonts-inter")

set(CPACK_DEBIAN_ENGINE_PACKAGE_NAME libpinion-dev)
set(CPACK_DEBIAN_ENGINE_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_ENGINE_DESCRIPTION "The engine as static libraries, headers and a CMake package.")
# Assimp's own CMake package wants minizip, Draco and pugixml.
string(JOIN ", " CPACK_DEBIAN_ENGINE_PACKAGE_DEPENDS
  libassimp-dev libdraco-dev libeigen3-dev libembree-dev libfmt-dev libglm-dev libhwy-dev libmeshoptimizer-dev
  libminizip-dev libopenexr-dev libpugixml-dev libsndfile1-dev libstb-dev libtbb-dev libtinygltf-dev libtinyobjloader-dev
  libdeflate-dev libpng-dev libtiff-dev libwebp-dev libzip-dev nlohmann-json3-dev zlib1g-dev)

include(CPack)
