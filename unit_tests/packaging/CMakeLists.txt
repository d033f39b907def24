# Uses oblong as outside projects do, by the manual's own samples.
set(work ${CMAKE_CURRENT_BINARY_DIR})
set(prefix ${work}/prefix)
set(step ${CMAKE_COMMAND} -E env CMAKE=${CMAKE_COMMAND} SOURCE=${PROJECT_SOURCE_DIR} WORK=${work}
         CXX=${CMAKE_CXX_COMPILER} sh ${CMAKE_CURRENT_SOURCE_DIR}/package.sh)

function(oblong_add_package_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "NEEDS;MAKES" "COMMAND")
  add_test(NAME Package.${name} COMMAND ${test_COMMAND})
  set_tests_properties(Package.${name} PROPERTIES FIXTURES_REQUIRED "${test_NEEDS}" FIXTURES_SETUP
                                                  "${test_MAKES}")
endfunction()

# Never built. It tells clang-tidy how the outside program compiles.
add_library(oblong_outside_app OBJECT EXCLUDE_FROM_ALL app/app.cpp)
target_link_libraries(oblong_outside_app PRIVATE oblong::oblong)

# Every test of an installed oblong gets one that was moved, and no flag but where it lies.
oblong_add_package_test(Installs MAKES installed COMMAND ${step} install_and_move
                        ${PROJECT_BINARY_DIR} ${prefix})

function(oblong_add_project_test name source)
  oblong_add_package_test(
    ${name} NEEDS installed
    COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${source} ${work}/${name} --build-generator
            ${CMAKE_GENERATOR} --build-options -Doblong_ROOT=${prefix}
            -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} ${ARGN})
endfunction()
oblong_add_project_test(BuildsAndRunsAnOutsideProject ${PROJECT_SOURCE_DIR}/examples --test-command
                        project_onto_basis)
oblong_add_project_test(EachHeaderCompilesAlone ${CMAKE_CURRENT_SOURCE_DIR}/headers)

if(OBLONG_ENABLE_PERF_TESTS AND PROJECT_IS_TOP_LEVEL)
  oblong_add_package_test(AnArchiveRunsTheBenchmark COMMAND ${step} run_from_archive
                          ${CMAKE_CPACK_COMMAND} ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_BINDIR})
endif()

# FetchContent builds the other kind of library, static or shared, which is then installed too.
# Without tuned scalars, a build takes seconds.
oblong_can_share_kokkos(shareable)
set(own_kind static)
set(other_kind static)
if(BUILD_SHARED_LIBS)
  set(own_kind shared)
elseif(shareable)
  set(other_kind shared)
else()
  oblong_add_skipped_test(Package.Shared "this Kokkos is not position-independent")
endif()
string(COMPARE EQUAL ${other_kind} shared other_is_shared)
set(from_source -DKokkos_DIR=${Kokkos_DIR} -DOBLONG_SCALARS=)
math(EXPR number "${PROJECT_VERSION_MAJOR} * 10000 + ${PROJECT_VERSION_MINOR} * 100 + ${PROJECT_VERSION_PATCH}")
set(versions "^oblong ${PROJECT_VERSION} on Kokkos ${OBLONG_KOKKOS_VERSION}")

foreach(sample IN LISTS OBLONG_CMAKE_SAMPLES)
  cmake_path(GET sample STEM name)
  file(READ ${sample} code)
  set(link ${step} link_app ${name} ${sample})
  if(code MATCHES "add_subdirectory")
    oblong_add_package_test(ThroughAddSubdirectory COMMAND ${link} "scalars: none.*static.*without MPI"
                            ${from_source})
  elseif(code MATCHES "FetchContent")
    oblong_add_package_test(
      ThroughFetchContent MAKES fetched
      COMMAND ${link} " ${other_kind}" ${from_source} -DBUILD_SHARED_LIBS=${other_is_shared}
              -DOBLONG_ENABLE_MPI=${OBLONG_HAS_MPI} -DMPI_CXX_COMPILER=${MPI_CXX_COMPILER})
    oblong_add_package_test(InstallsTheOtherKind NEEDS fetched MAKES other_installed
                            COMMAND ${step} install_and_move ${work}/${name}/build ${prefix}_other)
  elseif(code MATCHES "oblong::kokkos_kernels")
    if(OBLONG_KOKKOS_KERNELS_FOLDER)
      oblong_add_package_test(Finds_${name} NEEDS installed COMMAND ${link} "${versions}"
                              -Doblong_ROOT=${prefix})
    endif()
  elseif(OBLONG_HAS_MPI OR NOT code MATCHES "oblong::mpi")
    oblong_add_package_test(Finds_${own_kind}_${name} NEEDS installed COMMAND ${link}
                            "${versions}.* ${own_kind}.*number ${number}$" -Doblong_ROOT=${prefix})
    oblong_add_package_test(FindsTheOther_${other_kind}_${name} NEEDS other_installed
                            COMMAND ${step} link_app ${name}_other ${sample} " ${other_kind}"
                                    -Doblong_ROOT=${prefix}_other)
  endif()
endforeach()

find_program(OBLONG_MAKE NAMES gmake make)
find_program(OBLONG_PKG_CONFIG pkg-config)
if(NOT OBLONG_MAKE_SAMPLES)
  message(FATAL_ERROR "The manual has no Makefile to test the pkg-config files with")
endif()
foreach(sample IN LISTS OBLONG_MAKE_SAMPLES)
  cmake_path(GET sample STEM name)
  if(NOT OBLONG_MAKE OR NOT OBLONG_PKG_CONFIG)
    oblong_add_skipped_test(Package.Makes_${name} "this needs make and pkg-config")
    continue()
  endif()
  set(folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  oblong_add_package_test(
    Makes_${own_kind}_${name} NEEDS installed
    COMMAND ${step} make_app ${name} ${sample} ${prefix}/${folder} " ${own_kind}" ${OBLONG_MAKE})
  oblong_add_package_test(
    MakesTheOther_${other_kind}_${name} NEEDS other_installed
    COMMAND ${step} make_app ${name}_other ${sample} ${prefix}_other/${folder} " ${other_kind}"
            ${OBLONG_MAKE})
  if(OBLONG_KOKKOS_KERNELS_FOLDER)
    oblong_add_package_test(
      MakesWithKokkosKernels_${name} NEEDS installed
      COMMAND ${step} make_app ${name}_kokkos_kernels ${sample} ${prefix}/${folder} " ${own_kind}"
              ${OBLONG_MAKE} PACKAGE=oblong-kokkos-kernels
              "CPPFLAGS=-DWITH_KOKKOS_KERNELS -I${OBLONG_KOKKOS_KERNELS_FOLDER}")
  endif()
  if(OBLONG_HAS_MPI)
    oblong_add_package_test(
      MakesWithMpi_${name} NEEDS installed
      COMMAND ${step} make_app ${name}_mpi ${sample} ${prefix}/${folder} " ${own_kind}"
              ${OBLONG_MAKE} PACKAGE=oblong-mpi CPPFLAGS=-DWITH_MPI)
  endif()
endforeach()

# Takes the message, in which a space stands for wherever CMake breaks its lines.
function(oblong_add_refused_configuration name message source)
  oblong_add_package_test(${name} NEEDS installed COMMAND ${CMAKE_COMMAND} -S ${source} -B
                          ${work}/${name} -Doblong_ROOT=${prefix} ${ARGN})
  string(REPLACE " " "[ \n]+" pattern "${message}")
  set_tests_properties(Package.${name} PROPERTIES PASS_REGULAR_EXPRESSION "Error.*${pattern}")
endfunction()
set(other ${CMAKE_CURRENT_SOURCE_DIR}/other_kokkos)
set(own -DSOURCE=${PROJECT_SOURCE_DIR})
oblong_add_refused_configuration(
  RefusesAnotherKokkos
  "built with Kokkos ${OBLONG_KOKKOS_VERSION}.*4\\.0\\.1 \\(OPENMP ZEN3\\).*Use the same Kokkos"
  ${other} -DVERSION=40001 "-DSETTINGS=ENABLE_OPENMP ARCH_ZEN3")
oblong_add_refused_configuration(RefusesAnOldKokkos "found 3\\.2\\.0.*newer install" ${other} ${own}
                                 -DVERSION=30200 -DSETTINGS=ENABLE_SERIAL)
oblong_add_refused_configuration(RefusesKokkos3OnAGpu "4\\.0 or later on a GPU.*3\\.7\\.2 \\(CUDA\\)"
                                 ${other} ${own} -DVERSION=30702 -DSETTINGS=ENABLE_CUDA)
oblong_add_refused_configuration(
  RefusesACMakeLanguage "language CUDA.*~cmake_lang" ${other} ${own} -DVERSION=40701
  -DSETTINGS=ENABLE_CUDA -DKokkos_COMPILE_LANGUAGE=CUDA)
oblong_add_refused_configuration(SaysHowToGetKokkos "found none.*Set Kokkos_ROOT"
                                 ${PROJECT_SOURCE_DIR} -DCMAKE_DISABLE_FIND_PACKAGE_Kokkos=ON)
oblong_add_refused_configuration(
  SaysHowToGetMpi "found no MPI.*MPI_CXX_COMPILER" ${PROJECT_SOURCE_DIR} ${from_source}
  -DOBLONG_ENABLE_MPI=ON -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON)

add_subdirectory(toolchains)
foreach(message "(C7508) Potential Performance Loss: 'setmaxnreg' ignored to maintain compatibility"
                "(C7510) Potential Performance Loss: wgmma.mma_async instructions are serialized")
  string(REGEX MATCH "C[0-9]+" code "${message}")
  add_test(NAME Build.FailsOnPtxas${code}
           COMMAND sh ${PROJECT_SOURCE_DIR}/cmake/compile_kernels.sh echo "${message}")
  set_tests_properties(Build.FailsOnPtxas${code} PROPERTIES WILL_FAIL ON)
endforeach()
