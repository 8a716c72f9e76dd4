pinion_library(pinion_core)
# Highway includes it again for each instruction set.
set_source_files_properties(deform/skinning_kernel.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(pinion_core SYSTEM PRIVATE ${EMBREE_INCLUDE_DIRS})
# Otherwise the linker may give hot code the unoptimised copy that a window or a test made of a vector operation.
target_compile_definitions(pinion_core PUBLIC GLM_FORCE_INLINE)
target_link_libraries(pinion_core PUBLIC fmt::fmt glm::glm PRIVATE Eigen3::Eigen embree hwy::hwy meshoptimizer::meshoptimizer Plain::stb PNG::PNG TBB::tbb)
