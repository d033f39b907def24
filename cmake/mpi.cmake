# Sets OBLONG_HAS_MPI, as OBLONG_ENABLE_MPI asks.
string(TOUPPER "${OBLONG_ENABLE_MPI}" wanted)
if(wanted STREQUAL "AUTO")
  # Searching would put MPI's variables in a parent's cache, so there only its own MPI counts.
  if(PROJECT_IS_TOP_LEVEL)
    set(MPI_CXX_SKIP_MPICXX ON)
    find_package(MPI QUIET COMPONENTS CXX)
  endif()
elseif(wanted AND NOT TARGET MPI::MPI_CXX)
  find_package(MPI QUIET COMPONENTS CXX)
  if(NOT MPI_CXX_FOUND)
    message(FATAL_ERROR "OBLONG_ENABLE_MPI is on, but CMake found no MPI. Load its module, set "
                        "MPI_CXX_COMPILER to its mpicxx, or on Debian install libopenmpi-dev.")
  endif()
endif()

if(wanted AND TARGET MPI::MPI_CXX)
  set(OBLONG_HAS_MPI ON)
  message(STATUS "oblong: building oblong::mpi, with ${MPI_CXX_COMPILER}")
else()
  set(OBLONG_HAS_MPI OFF)
  message(STATUS "oblong: building without MPI; OBLONG_ENABLE_MPI=ON adds oblong::mpi")
endif()
