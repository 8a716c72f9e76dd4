pinion_library(pinion_core)
target_include_directories(pinion_core SYSTEM PRIVATE ${EMBREE_INCLUDE_DIRS})
target_link_libraries(pinion_core PUBLIC fmt::fmt glm::glm PRIVATE Eigen3::Eigen embree hwy::hwy PkgConfig::stb TBB::tbb)
