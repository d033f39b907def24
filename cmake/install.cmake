# What `cmake --install` puts in a prefix for find_package(oblong).
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/oblong)
configure_file(cmake/oblongConfig.cmake.in oblongConfig.cmake @ONLY)
# Later releases keep what earlier ones offered.
write_basic_package_version_file(oblongConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

install(TARGETS oblong EXPORT oblongTargets)
install(DIRECTORY include/oblong ${PROJECT_BINARY_DIR}/include/oblong TYPE INCLUDE FILES_MATCHING
        PATTERN *.hpp)
install(EXPORT oblongTargets NAMESPACE oblong:: DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/oblongConfig.cmake
              ${PROJECT_BINARY_DIR}/oblongConfigVersion.cmake cmake/oblongKokkos.cmake
        DESTINATION ${package_folder})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/oblong)
