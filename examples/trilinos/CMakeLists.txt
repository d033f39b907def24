# Also a project of its own: cmake -S examples/trilinos -B build -Doblong_ROOT=<oblong's prefix>
cmake_minimum_required(VERSION 3.22)
project(oblong_trilinos_example CXX)

if(NOT TARGET oblong::oblong)
  find_package(oblong REQUIRED)
endif()
find_package(MPI REQUIRED COMPONENTS CXX)

# By their files, since Debian's CMake packages of Trilinos load only if all of it is installed.
find_path(OBLONG_TRILINOS_INCLUDE_DIR BelosTpetraAdapter.hpp PATH_SUFFIXES trilinos REQUIRED)
set(trilinos "")
foreach(name anasazi belos tpetra tpetraclassic teuchoskokkoscompat teuchosnumerics teuchoscomm
             teuchosparameterlist teuchoscore)
  # Older releases keep a part of tpetraclassic in a library of its own.
  find_library(OBLONG_TRILINOS_${name} REQUIRED
               NAMES ${name}nodeapi ${name} trilinos_${name}nodeapi trilinos_${name})
  list(APPEND trilinos ${OBLONG_TRILINOS_${name}})
endforeach()

add_executable(trilinos_solvers solvers.cpp tpetra_multiply.cpp)
target_include_directories(trilinos_solvers SYSTEM PRIVATE ${OBLONG_TRILINOS_INCLUDE_DIR})
target_link_libraries(trilinos_solvers PRIVATE oblong::kokkos_kernels ${trilinos} MPI::MPI_CXX)

enable_testing()
foreach(solver block_gmres gmres lobpcg)
  add_test(NAME Example.Trilinos_${solver}
           COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/compare.sh $<TARGET_FILE:trilinos_solvers> ${solver} 16)
  # One thread for both, and leave to start MPI in a container.
  set_tests_properties(
    Example.Trilinos_${solver} PROPERTIES ENVIRONMENT
    "OMP_NUM_THREADS=1;OMPI_ALLOW_RUN_AS_ROOT=1;OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1")
endforeach()
