set(known_scalars float double cfloat cdouble mixed half)
foreach(scalar IN LISTS OBLONG_SCALARS)
  if(NOT scalar IN_LIST known_scalars)
    message(FATAL_ERROR "OBLONG_SCALARS holds \"${scalar}\". It is a list, with semicolons, of "
                        "any of: ${known_scalars}")
  endif()
  string(TOUPPER ${scalar} scalar)
  set(OBLONG_COMPILES_${scalar} ON)
endforeach()

function(oblong_set_library_properties target)
  # Position-independent, so that a static library links into shared ones.
  set_target_properties(
    ${target} PROPERTIES POSITION_INDEPENDENT_CODE ON VERSION ${PROJECT_VERSION}
                         SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                         INSTALL_RPATH_USE_LINK_PATH ON)
  # So that a shared one finds its neighbour wherever the prefix is moved.
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
endfunction()

include(../cmake/families.cmake)
oblong_add_family(scale PORTABLE launch.cpp)
oblong_add_family(simd PLANNING candidates.cpp model.cpp PORTABLE launch.cpp SIMD main_loops.cpp)
oblong_add_family(gemv PLANNING candidates.cpp model.cpp PORTABLE launch.cpp)
oblong_add_family(batched PLANNING candidates.cpp model.cpp PORTABLE launch.cpp)
oblong_add_family(fma PLANNING spec.cpp PORTABLE launch.cpp)
oblong_add_family(split_float PLANNING spec.cpp MMA blocked_hmma.cpp small_k_hmma.cpp
                  WGMMA blocked_wgmma.cpp small_k_wgmma.cpp small_k_deep.cpp)
oblong_add_family(scaled_fp16 PLANNING candidates.cpp model.cpp WGMMA launch.cpp)
oblong_add_family(dmma PLANNING thin_specs.cpp tiled_specs.cpp MMA blocked.cpp small_k.cpp thin.cpp)
oblong_add_family(deep_dmma PLANNING candidates.cpp model.cpp WGMMA launch.cpp)
oblong_add_family(residues PLANNING spec.cpp WGMMA launch.cpp)
oblong_add_family(half PLANNING spec.cpp WGMMA launch.cpp)
oblong_add_kernels(variable MMA dmma.cpp)
oblong_add_kernels(fused PLANNING plan.cpp PORTABLE launch.cpp SIMD simd_loop.cpp MMA dmma.cpp
                   WGMMA deep_dmma.cpp)
oblong_write_family_specs()
oblong_write_builtin_profiles(h100 h200)

# Without Kokkos on its include path, the planner cannot come to depend on it.
add_library(
  oblong_planner OBJECT
  ${oblong_PLANNING_sources}
  kernels/common/planning/panel_model.cpp
  kernels/common/planning/panel_plans.cpp
  kernels/common/planning/tile_model.cpp
  kernels/common/planning/tiled_plans.cpp
  plan/describe.cpp
  plan/generic_plan.cpp
  plan/gpu_rates.cpp
  plan/plan.cpp
  plan/profile.cpp
  plan/profile_file.cpp
  plan/request.cpp)
target_compile_features(oblong_planner PRIVATE cxx_std_17)
target_include_directories(oblong_planner PRIVATE ${OBLONG_INTERNAL_INCLUDES})
set_target_properties(oblong_planner PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_library(
  oblong
  $<TARGET_OBJECTS:oblong_planner>
  ${oblong_PORTABLE_sources}
  arch/finalize.cpp
  arch/host_kernels.cpp
  arch/processor.cpp
  problem/axes.cpp
  problem/batch_overlap.cpp
  problem/block_operands.cpp
  problem/checks.cpp
  problem/lower.cpp
  problem/overlap.cpp
  problem/refuse.cpp
  problem/route.cpp
  problem/steps.cpp
  problem/variable.cpp
  problem/variable_tiles.cpp
  problem/widening.cpp
  runtime/at_once.cpp
  runtime/block_runner.cpp
  runtime/call_plan.cpp
  runtime/device_cuda.cpp
  runtime/kokkos_blas.cpp
  runtime/launch.cpp
  runtime/log.cpp
  runtime/log_file.cpp
  runtime/planning.cpp
  runtime/pooled_buffer.cpp
  runtime/prepare.cpp
  runtime/run.cpp
  runtime/run_block.cpp
  runtime/run_variable.cpp
  runtime/workspace_cuda.cpp)
add_library(oblong::oblong ALIAS oblong)
target_compile_features(oblong PUBLIC cxx_std_17)
target_include_directories(
  oblong
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${OBLONG_INTERNAL_INCLUDES})
target_link_libraries(oblong PUBLIC Kokkos::kokkos PRIVATE ${CMAKE_DL_LIBS})
oblong_set_library_properties(oblong)

include(../cmake/simd.cmake)
oblong_add_simd_objects(oblong ${oblong_SIMD_sources})

include(../cmake/tensor_cores.cmake)
oblong_add_tensor_core_objects(oblong MMA ${oblong_MMA_sources} WGMMA ${oblong_WGMMA_sources})

if(OBLONG_HAS_MPI)
  add_subdirectory(mpi)
endif()

# The headers that describe this build.
string(REPLACE ";" " " OBLONG_SCALAR_WORDS "${OBLONG_SCALARS}")
if(NOT OBLONG_SCALARS)
  set(OBLONG_SCALAR_WORDS none)
endif()
set(OBLONG_TENSOR_CORES none)
if(TARGET oblong_wgmma)
  set(OBLONG_TENSOR_CORES Hopper)
elseif(TARGET oblong_mma)
  set(OBLONG_TENSOR_CORES Ampere)
endif()
set(OBLONG_IS_SHARED false)
if(BUILD_SHARED_LIBS)
  set(OBLONG_IS_SHARED true)
endif()
foreach(header detail/config.hpp version.hpp)
  configure_file(../include/oblong/${header}.in ${PROJECT_BINARY_DIR}/include/oblong/${header})
endforeach()
