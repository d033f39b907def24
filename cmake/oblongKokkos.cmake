# Finds Kokkos and describes it. Used by oblong's build and by its installed package, and the one
# place that knows how Kokkos's packagings differ.
#
# oblong_find_kokkos([find_package arguments]) sets
#   OBLONG_KOKKOS_PROBLEM       why there is no usable Kokkos, or empty
#   OBLONG_KOKKOS               version, back ends and architecture, in words
#   OBLONG_KOKKOS_VERSION, OBLONG_KOKKOS_VERSION_NUMBER, OBLONG_KOKKOS_DEVICES
#   OBLONG_KOKKOS_CORE          the target that holds its flags
macro(oblong_find_kokkos)
  if(NOT TARGET Kokkos::kokkos)
    # No version: Kokkos 3.4's version file refuses any other major version.
    find_package(Kokkos QUIET ${ARGN})
    _oblong_warn_of_unused_root()
  endif()
  if(TARGET Kokkos::kokkos)
    _oblong_mend_debian_kokkos()
    _oblong_describe_kokkos()
  else()
    string(CONCAT OBLONG_KOKKOS_PROBLEM
                  "oblong needs Kokkos 3.4 or later and found none. Set Kokkos_ROOT to an install, "
                  "or on Debian install libtrilinos-kokkos-dev.")
  endif()
endmacro()

# CMake quietly takes the system's Kokkos, or the one in its cache, where Kokkos_ROOT has none.
function(_oblong_warn_of_unused_root)
  set(roots ${Kokkos_ROOT} $ENV{Kokkos_ROOT})
  if(NOT roots OR NOT Kokkos_FOUND)
    return()
  endif()
  file(REAL_PATH "${Kokkos_DIR}" found)
  foreach(root IN LISTS roots)
    file(REAL_PATH "${root}" root)
    cmake_path(IS_PREFIX root "${found}" inside)
    if(inside)
      return()
    endif()
  endforeach()
  message(WARNING "Kokkos_ROOT is ${roots}, but the Kokkos in use is that in ${Kokkos_DIR}. Check "
                  "that it holds lib/cmake/Kokkos, and configure in an empty build folder.")
endfunction()

# Debian's Kokkos::kokkos names an include folder that does not exist.
function(_oblong_mend_debian_kokkos)
  if(TARGET trilinos_kokkoscore AND EXISTS "${Kokkos_INCLUDE_DIRS}/Kokkos_Core.hpp")
    get_filename_component(folder "${Kokkos_INCLUDE_DIRS}" ABSOLUTE)
    set_property(TARGET Kokkos::kokkos PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${folder}")
  endif()
endfunction()

# Reads KokkosCore_config.h, since a Kokkos from Trilinos or add_subdirectory sets other variables
# than an installed one, or none.
function(_oblong_describe_kokkos)
  foreach(core Kokkos::kokkoscore kokkoscore Kokkos::kokkos)
    if(TARGET ${core})
      set(OBLONG_KOKKOS_CORE ${core} PARENT_SCOPE)
      get_target_property(folders ${core} INTERFACE_INCLUDE_DIRECTORIES)
      break()
    endif()
  endforeach()

  set(defines "")
  string(REGEX REPLACE "\\$<BUILD_INTERFACE:([^>]*)>" "\\1" folders "${folders}")
  foreach(folder IN LISTS folders)
    if(NOT defines AND EXISTS "${folder}/KokkosCore_config.h")
      file(STRINGS "${folder}/KokkosCore_config.h" defines REGEX "^#define KOKKOS_")
    endif()
  endforeach()
  if(NOT "${defines}" MATCHES "KOKKOS_VERSION ([0-9]+)")
    set(OBLONG_KOKKOS_PROBLEM
        "oblong found no KokkosCore_config.h in: ${folders}. Set Kokkos_ROOT to a whole install."
        PARENT_SCOPE)
    return()
  endif()
  set(OBLONG_KOKKOS_VERSION_NUMBER ${CMAKE_MATCH_1} PARENT_SCOPE)
  math(EXPR major "${CMAKE_MATCH_1} / 10000")
  math(EXPR minor "${CMAKE_MATCH_1} / 100 % 100")
  math(EXPR patch "${CMAKE_MATCH_1} % 100")
  set(version ${major}.${minor}.${patch})

  set(devices "")
  set(traits "")
  foreach(line IN LISTS defines)
    if(line MATCHES "KOKKOS_ENABLE_(SERIAL|OPENMP|THREADS|HPX|CUDA|HIP|SYCL) *$")
      list(APPEND devices ${CMAKE_MATCH_1})
    elseif(line MATCHES "KOKKOS_ARCH_([A-Z0-9_]+)")
      list(APPEND traits ${CMAKE_MATCH_1})
    elseif(line MATCHES "KOKKOS_ENABLE_[A-Z]+_(RELOCATABLE_DEVICE_CODE)")
      list(APPEND traits ${CMAKE_MATCH_1})
    endif()
  endforeach()
  list(SORT devices)
  list(SORT traits)
  string(JOIN " " words ${devices} ${traits})

  set(problem "")
  if(version VERSION_LESS 3.4 OR (version VERSION_LESS 4 AND "${devices}" MATCHES "CUDA|HIP|SYCL"))
    string(CONCAT problem "oblong needs Kokkos 3.4 or later, and 4.0 or later on a GPU, but found "
                  "${version} (${words}). Set Kokkos_ROOT to a newer install.")
  elseif(Kokkos_COMPILE_LANGUAGE MATCHES "CUDA|HIP")
    string(CONCAT problem "oblong cannot use a Kokkos that compiles as CMake's language "
                  "${Kokkos_COMPILE_LANGUAGE}. Use one without "
                  "Kokkos_ENABLE_COMPILE_AS_CMAKE_LANGUAGE (Spack's ~cmake_lang).")
  endif()
  set(OBLONG_KOKKOS_PROBLEM "${problem}" PARENT_SCOPE)
  set(OBLONG_KOKKOS "Kokkos ${version} (${words})" PARENT_SCOPE)
  set(OBLONG_KOKKOS_VERSION ${version} PARENT_SCOPE)
  set(OBLONG_KOKKOS_DEVICES "${devices}" PARENT_SCOPE)
endfunction()

# Sets `result` to whether this Kokkos can be linked into a shared library.
function(oblong_can_share_kokkos result)
  get_target_property(imported ${OBLONG_KOKKOS_CORE} IMPORTED)
  get_target_property(type ${OBLONG_KOKKOS_CORE} TYPE)
  set(${result} TRUE PARENT_SCOPE)
  if(imported AND type STREQUAL "STATIC_LIBRARY")
    get_target_property(archive ${OBLONG_KOKKOS_CORE} LOCATION)
    execute_process(
      COMMAND ${CMAKE_CXX_COMPILER} -shared -Wl,--whole-archive,${archive},--no-whole-archive -o
              ${CMAKE_CURRENT_BINARY_DIR}/trial.so OUTPUT_QUIET ERROR_VARIABLE complaint)
    # A linker that fails for another reason, such as these flags, says nothing about Kokkos.
    if(complaint MATCHES "-fPIC")
      set(${result} FALSE PARENT_SCOPE)
    endif()
  endif()
endfunction()

# Sets `result` to what links the Kokkos Kernels that belongs to this Kokkos, or to nothing. Any
# further arguments are folders to try first.
function(oblong_find_kokkos_kernels result)
  if(TARGET trilinos_kokkoscore)
    find_package(KokkosKernels QUIET)
  elseif(NOT TARGET Kokkos::kokkoskernels)
    # Not in the system's folders: Debian's would bring its own Kokkos along.
    find_package(KokkosKernels QUIET HINTS ${ARGN} "${Kokkos_DIR}/.." NO_CMAKE_SYSTEM_PATH
                 NO_SYSTEM_ENVIRONMENT_PATH)
  endif()
  if(TARGET Kokkos::kokkoskernels)
    set(${result} Kokkos::kokkoskernels PARENT_SCOPE)
  else()
    set(${result} "${KokkosKernels_LIBRARIES}" PARENT_SCOPE)
  endif()
endfunction()

# Gives an installed oblong::kokkos_kernels the project's Kokkos Kernels.
function(_oblong_link_kokkos_kernels hint)
  get_target_property(imported Kokkos::kokkos IMPORTED)
  # Beside a Kokkos that the project builds, an installed Kokkos Kernels would bring a second one.
  if(TARGET Kokkos::kokkoskernels OR (imported AND Kokkos_DIR))
    oblong_find_kokkos_kernels(libraries ${hint})
    set_property(TARGET oblong::kokkos_kernels APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${libraries})
  endif()
endfunction()
