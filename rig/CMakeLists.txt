pinion_library(pinion_rig)
if(NOT MSVC)
  # Their short, fixed loops are worth unrolling; and with no fused operations, every processor gives the same result.
  set_source_files_properties(wing/contact.cpp wing/least_push.cpp wing/stack.cpp wing/plumage.cpp coat/coat.cpp
                              PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3>;-ffp-contract=off")
endif()
target_link_libraries(pinion_rig PUBLIC pinion_core PRIVATE pinion_resources nlohmann_json::nlohmann_json)
