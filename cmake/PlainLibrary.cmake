# For libraries that bring no usable CMake package. The engine's installed package includes this file too.

# Makes the target Plain::`name` of a library, whose file has one of the NAMES, and of the folder that holds HEADER,
# which may lie in a SUBFOLDER of the usual places. If either is missing, it adds `name` to `pinion_missing`.
function(pinion_find_plain name)
  cmake_parse_arguments(ARG "" "HEADER;SUBFOLDER" "NAMES" ${ARGN})
  find_library(${name}_LIBRARY NAMES ${ARG_NAMES})
  find_path(${name}_INCLUDE_DIR ${ARG_HEADER} PATH_SUFFIXES ${ARG_SUBFOLDER})
  if(NOT ${name}_LIBRARY OR NOT ${name}_INCLUDE_DIR)
    set(pinion_missing ${pinion_missing} ${name} PARENT_SCOPE)
  elseif(NOT TARGET Plain::${name})
    add_library(Plain::${name} UNKNOWN IMPORTED)
    set_target_properties(Plain::${name} PROPERTIES IMPORTED_LOCATION "${${name}_LIBRARY}"
                                                    INTERFACE_INCLUDE_DIRECTORIES "${${name}_INCLUDE_DIR}")
  endif()
endfunction()

macro(pinion_find_engine_libraries)
  set(pinion_missing "")
  pinion_find_plain(deflate NAMES deflate HEADER libdeflate.h)
  pinion_find_plain(draco NAMES draco HEADER draco/compression/decode.h)
  pinion_find_plain(sndfile NAMES sndfile HEADER sndfile.h)
  pinion_find_plain(stb NAMES stb HEADER stb_image.h SUBFOLDER stb)
  pinion_find_plain(tiff NAMES tiff HEADER tiffio.h)
  pinion_find_plain(tiffxx NAMES tiffxx HEADER tiffio.hxx)
  pinion_find_plain(tinygltf NAMES tinygltf HEADER tiny_gltf.h)
  pinion_find_plain(tinyobjloader NAMES tinyobjloader HEADER tiny_obj_loader.h)
  pinion_find_plain(webp NAMES webp libwebp HEADER webp/decode.h)
  pinion_find_plain(zip NAMES zip HEADER zip.h)
endmacro()

macro(pinion_require_plain_libraries)
  if(pinion_missing)
    message(FATAL_ERROR "These libraries or their headers were not found: ${pinion_missing}. "
                        "Add their prefix to CMAKE_PREFIX_PATH, or set NAME_LIBRARY and NAME_INCLUDE_DIR.")
  endif()
endmacro()
