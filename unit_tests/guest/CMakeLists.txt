# Programs that start, end or are built in a way of their own. Each returns 0 if its results are right.
function(oblong_add_guest_test name)
  add_test(NAME Guest.${name} COMMAND ${ARGN})
  set_tests_properties(Guest.${name} PROPERTIES TIMEOUT 120)
endfunction()

add_executable(oblong_finalize_hook finalize_hook.cpp)
target_link_libraries(oblong_finalize_hook PRIVATE oblong::oblong)
oblong_add_guest_test(TheFirstCallIsInAFinalizeHook oblong_finalize_hook first)
oblong_add_guest_test(ALaterCallIsInAFinalizeHook oblong_finalize_hook later)
oblong_add_guest_test(AHookWasPushedBeforeKokkosStarted oblong_finalize_hook early)
set_property(TEST Guest.TheFirstCallIsInAFinalizeHook PROPERTY ENVIRONMENT OBLONG_LOG=/dev/null)

add_executable(oblong_debug_containers debug_containers.cpp)
target_link_libraries(oblong_debug_containers PRIVATE oblong::oblong)
target_compile_definitions(oblong_debug_containers PRIVATE _GLIBCXX_DEBUG)
oblong_add_guest_test(AFileWithDebugContainersLinks oblong_debug_containers)

# Defined even where the test is skipped, so that clang-tidy knows how the files compile.
add_library(oblong_plugin MODULE EXCLUDE_FROM_ALL plugin.cpp)
target_link_libraries(oblong_plugin PRIVATE oblong::oblong)
add_executable(oblong_plugin_host EXCLUDE_FROM_ALL plugin_host.cpp)
target_link_libraries(oblong_plugin_host PRIVATE Kokkos::kokkos ${CMAKE_DL_LIBS})
get_target_property(kokkos_type ${OBLONG_KOKKOS_CORE} TYPE)
if(kokkos_type STREQUAL "STATIC_LIBRARY" OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  oblong_add_skipped_test(Guest.Plugin "it needs Linux, and a shared Kokkos for plugin and program")
  return()
endif()
set_target_properties(oblong_plugin oblong_plugin_host PROPERTIES EXCLUDE_FROM_ALL OFF)
# As plugins do, it exports its entry point alone. GCC's unique symbols would keep it loaded.
file(CONFIGURE OUTPUT plugin.map CONTENT "{ global: multiply; local: *; };")
target_link_options(oblong_plugin PRIVATE
                    LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/plugin.map)
foreach(loaded Before After)
  oblong_add_guest_test(APluginLoaded${loaded}KokkosStartsIsClosedBeforeItEnds oblong_plugin_host
                        $<TARGET_FILE:oblong_plugin> ${loaded})
endforeach()
