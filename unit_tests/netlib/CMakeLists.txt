find_path(OBLONG_NETLIB_TESTERS xblat3s PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas
          DOC "Folder of netlib's BLAS testers and their input files")

# The shim is preloaded, so Kokkos has to link into a shared library.
oblong_can_share_kokkos(shareable)

if(NOT OBLONG_NETLIB_TESTERS)
  set(skipped "netlib's testers are not installed (Debian's libblas-test)")
elseif(NOT shareable)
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
    oblong_add_skipped_test(Netlib.${precision}gemm "${skipped}")
  endif()
endforeach()
