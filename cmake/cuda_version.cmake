# Refuses a CUDA that is too old for the kernels.
include(${CMAKE_CURRENT_LIST_DIR}/probe.cmake)

function(oblong_check_cuda_version oldest)
  # The nvcc that Kokkos's wrapper runs need not be that of the toolkit that CMake found.
  oblong_compiler_command(compiler)
  execute_process(COMMAND ${compiler} -DKOKKOS_DEPENDENCE --version OUTPUT_VARIABLE banner
                  ERROR_QUIET)
  if(banner MATCHES "Cuda compilation tools, release ([0-9]+\\.[0-9]+)")
    set(version ${CMAKE_MATCH_1})
  elseif(CUDAToolkit_VERSION)
    set(version ${CUDAToolkit_VERSION})
  else()
    message(STATUS "oblong: the compiler names no CUDA version; it must be ${oldest} or later")
    return()
  endif()
  if(version VERSION_LESS oldest)
    message(FATAL_ERROR "oblong needs CUDA ${oldest} or later, but this build uses CUDA "
                        "${version}. Load a newer toolkit, or set CUDA_ROOT to one, and use a "
                        "Kokkos that was built with it.")
  endif()
  message(STATUS "oblong: using CUDA ${version}")
endfunction()

if("CUDA" IN_LIST OBLONG_KOKKOS_DEVICES)
  oblong_check_cuda_version(12.2)
endif()
