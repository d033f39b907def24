# What `cmake --install` puts in a prefix for CMake and pkg-config, and `cpack` in an archive.
include(CMakePackageConfigHelpers)
include(cmake/pkg_config.cmake)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/oblong)
configure_file(cmake/oblongConfig.cmake.in oblongConfig.cmake @ONLY)
# Later releases keep what earlier ones offered.
write_basic_package_version_file(oblongConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

install(TARGETS oblong oblong_kokkos_kernels EXPORT oblongTargets)
install(EXPORT oblongTargets NAMESPACE oblong:: DESTINATION ${package_folder})
oblong_install_pkg_config(oblong oblong "${PROJECT_DESCRIPTION}")
oblong_install_pkg_config(oblong-kokkos-kernels oblong_kokkos_kernels
                          "Has KokkosBlas::gemm and KokkosBlas::gemv answered by oblong")
if(OBLONG_HAS_MPI)
  # A file of its own, so that a project without MPI can use the rest.
  install(TARGETS oblong_mpi EXPORT oblongMpiTargets)
  install(EXPORT oblongMpiTargets NAMESPACE oblong:: DESTINATION ${package_folder})
  oblong_install_pkg_config(oblong-mpi oblong_mpi "${PROJECT_DESCRIPTION}, across MPI ranks")
  set(left_out "")
else()
  set(left_out PATTERN mpi*.hpp EXCLUDE)
endif()
install(DIRECTORY include/oblong ${PROJECT_BINARY_DIR}/include/oblong TYPE INCLUDE FILES_MATCHING
        PATTERN *.hpp ${left_out})
install(FILES ${PROJECT_BINARY_DIR}/oblongConfig.cmake
              ${PROJECT_BINARY_DIR}/oblongConfigVersion.cmake cmake/oblongKokkos.cmake
        DESTINATION ${package_folder})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/oblong)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME
      oblong-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/" "^${PROJECT_SOURCE_DIR}/build")
  include(CPack)
endif()
