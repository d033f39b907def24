# oblong::kokkos_kernels, which has KokkosBlas::gemm and gemv answered by oblong in whatever links it.
add_library(oblong_kokkos_kernels INTERFACE)
add_library(oblong::kokkos_kernels ALIAS oblong_kokkos_kernels)
set_target_properties(oblong_kokkos_kernels PROPERTIES EXPORT_NAME kokkos_kernels)
target_include_directories(
  oblong_kokkos_kernels
  INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/oblong/kokkos_kernels>
            $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/oblong/kokkos_kernels>)
target_compile_options(
  oblong_kokkos_kernels
  INTERFACE "$<$<COMPILE_LANGUAGE:CXX,CUDA,HIP>:SHELL:-include oblong/kokkos_kernels/prelude.hpp>")
target_link_libraries(oblong_kokkos_kernels INTERFACE oblong::oblong)

# Searching would put Kokkos Kernels' variables in a parent's cache, so there only its own counts.
if(PROJECT_IS_TOP_LEVEL)
  oblong_find_kokkos_kernels(OBLONG_KOKKOS_KERNELS)
elseif(TARGET Kokkos::kokkoskernels)
  set(OBLONG_KOKKOS_KERNELS Kokkos::kokkoskernels)
else()
  set(OBLONG_KOKKOS_KERNELS ${KokkosKernels_LIBRARIES})
endif()
# The installed package links the Kokkos Kernels of the project that finds it.
foreach(library IN LISTS OBLONG_KOKKOS_KERNELS)
  target_link_libraries(oblong_kokkos_kernels INTERFACE $<BUILD_INTERFACE:${library}>)
endforeach()
