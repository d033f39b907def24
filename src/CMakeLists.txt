set(known_scalars float double cfloat cdouble)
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

add_library(
  oblong
  arch/finalize.cpp
  arch/host_kernels.cpp
  arch/processor.cpp
  kernel/small_batch.cpp
  plan/batch_model.cpp
  plan/batch_plans.cpp
  plan/describe.cpp
  plan/each_kernel.cpp
  plan/generic_plan.cpp
  plan/gpu_rates.cpp
  plan/kernels.cpp
  plan/model.cpp
  plan/plan.cpp
  plan/simd_model.cpp
  plan/simd_plans.cpp
  plan/strip_model.cpp
  plan/strip_plans.cpp
  problem/axes.cpp
  problem/checks.cpp
  problem/crowd.cpp
  problem/lower.cpp
  problem/overlap.cpp
  problem/refuse.cpp
  problem/steps.cpp
  problem/variable.cpp
  runtime/device_cuda.cpp
  runtime/launch.cpp
  runtime/log.cpp
  runtime/log_file.cpp
  runtime/planning.cpp
  runtime/pooled_buffer.cpp
  runtime/prepare.cpp
  runtime/run.cpp
  runtime/workspace_cuda.cpp)
add_library(oblong::oblong ALIAS oblong)
target_compile_features(oblong PUBLIC cxx_std_17)
target_include_directories(
  oblong
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE .)
target_link_libraries(oblong PUBLIC Kokkos::kokkos PRIVATE ${CMAKE_DL_LIBS})
oblong_set_library_properties(oblong)

include(../cmake/simd.cmake)
oblong_add_simd_objects(oblong mainloop/simd.cpp)

include(../cmake/tensor_cores.cmake)
oblong_add_tensor_core_objects(
  oblong
  MMA kernel/blocked_dmma.cpp kernel/blocked_hmma.cpp kernel/small_k_dmma.cpp
      kernel/small_k_hmma.cpp kernel/strips_dmma.cpp
  WGMMA kernel/blocked_wgmma.cpp kernel/small_k_wgmma.cpp)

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
