find_path(OBLONG_NETLIB_TESTERS xblat3s PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas
          DOC "Folder of netlib's BLAS testers and their input files")

# The shim is preloaded, so Kokkos has to link into a shared library.
get_target_property(imported ${OBLONG_KOKKOS_CORE} IMPORTED)
get_target_property(type ${OBLONG_KOKKOS_CORE} TYPE)
set(link_failed 0)
if(imported AND type STREQUAL "STATIC_LIBRARY")
  get_target_property(archive ${OBLONG_KOKKOS_CORE} LOCATION)
  execute_process(
    COMMAND ${CMAKE_CXX_COMPILER} -shared -Wl,--whole-archive,${archive},--no-whole-archive -o
            ${CMAKE_CURRENT_BINARY_DIR}/trial.so RESULT_VARIABLE link_failed OUTPUT_QUIET ERROR_QUIET)
endif()

if(NOT OBLONG_NETLIB_TESTERS)
  set(skipped "netlib's testers are not installed (Debian's libblas-test)")
elseif(link_failed)
  set(skipped "this Kokkos is not position-independent")
else()
  add_library(oblong_netlib_shim MODULE shim.cpp)
  target_link_libraries(oblong_netlib_shim PRIVATE oblong::oblong)
endif()

foreach(precision s d c z)
  if(TARGET oblong_netlib_shim)
    add_test(NAME Netlib.${precision}gemm
             COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${precision} ${OBLONG_NETLIB_TESTERS}
                     $<TARGET_FILE:oblong_netlib_shim>)
  else()
    add_test(NAME Netlib.${precision}gemm COMMAND ${CMAKE_COMMAND} -E echo "Skipped: ${skipped}")
    set_tests_properties(Netlib.${precision}gemm PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
  endif()
endforeach()
