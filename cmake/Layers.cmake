# The folders of rig/ as targets, with their dependencies enforced.

# An object library of every source file in and below `folder`. Building it fails if a file includes any of the
# project's folders but its own, those that it USES, what those use, core/ and resources/.
function(pinion_layer folder)
  cmake_parse_arguments(ARG "" "" "USES" ${ARGN})
  string(REPLACE "/" "_" target "rig_${folder}")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}/*.h")
  add_library(${target} OBJECT ${sources})
  pinion_configure(${target})
  target_link_libraries(${target} PRIVATE pinion_core pinion_resources nlohmann_json::nlohmann_json)

  set(allowed core resources "rig/${folder}")
  foreach(used IN LISTS ARG_USES)
    string(REPLACE "/" "_" used_target "rig_${used}")
    get_target_property(used_folders ${used_target} PINION_FOLDERS)
    list(APPEND allowed ${used_folders})
  endforeach()
  list(REMOVE_DUPLICATES allowed)
  set_target_properties(${target} PROPERTIES PINION_FOLDERS "${allowed}")
  add_custom_command(
    OUTPUT "${target}.checked"
    COMMAND "${CMAKE_COMMAND}" "-DFILES=${sources}" "-DALLOWED=${allowed}" -P "${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake"
    COMMAND "${CMAKE_COMMAND}" -E touch "${target}.checked"
    DEPENDS ${sources} "${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake"
    COMMENT "Checking what rig/${folder} includes"
    VERBATIM)
  target_sources(${target} PRIVATE "${target}.checked")
  set_property(DIRECTORY APPEND PROPERTY PINION_LAYERS "$<TARGET_OBJECTS:${target}>")
  set_property(DIRECTORY APPEND PROPERTY PINION_LAYER_SOURCES ${sources})
endfunction()

# One static library of all the layers. A source file that is in none of them is an error.
function(pinion_join_layers name)
  get_property(objects DIRECTORY PROPERTY PINION_LAYERS)
  get_property(in_layers DIRECTORY PROPERTY PINION_LAYER_SOURCES)
  file(GLOB_RECURSE strays CONFIGURE_DEPENDS *.cpp *.h)
  list(REMOVE_ITEM strays ${in_layers})
  if(strays)
    message(FATAL_ERROR "These are in no layer of rig/CMakeLists.txt: ${strays}")
  endif()
  add_library(${name} STATIC ${objects})
  target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
endfunction()
