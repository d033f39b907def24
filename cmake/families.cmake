# Collects the kernel families and the built-in profiles, and writes the headers that list them.

# Adds the family in src/kernels/<folder>, whose sources are named relative to it:
#   PLANNING  know no Kokkos
#   PORTABLE  are compiled for every execution space
#   SIMD      are compiled once for each instruction set of the CPU
#   MMA       need compute capability 8.0
#   WGMMA     need sm_90a
macro(oblong_add_family folder)
  list(APPEND oblong_families ${folder})
  oblong_add_kernels(${folder} ${ARGN})
endmacro()

# The same for kernels that are no GEMM, and so are not in the registry.
macro(oblong_add_kernels folder)
  cmake_parse_arguments(family "" "" "PLANNING;PORTABLE;SIMD;MMA;WGMMA" ${ARGN})
  foreach(kind PLANNING PORTABLE SIMD MMA WGMMA)
    list(TRANSFORM family_${kind} PREPEND kernels/${folder}/)
    list(APPEND oblong_${kind}_sources ${family_${kind}})
  endforeach()
endmacro()

function(oblong_write_family_specs)
  list(LENGTH oblong_families count)
  list(TRANSFORM oblong_families REPLACE "(.+)" "#include \"kernels/\\1/spec.hpp\"")
  list(JOIN oblong_families "\n" includes)
  configure_file(plan/family_specs.hpp.in ${PROJECT_BINARY_DIR}/src/plan/family_specs.hpp @ONLY)
endfunction()

# Takes the names of files in src/plan/profiles. The first also serves every other device.
function(oblong_write_builtin_profiles)
  set(profiles "")
  foreach(name IN LISTS ARGN)
    set(file ${CMAKE_CURRENT_SOURCE_DIR}/plan/profiles/${name}.csv)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    string(TOUPPER ${name} card)
    string(APPEND profiles "    {\"${card}\", R\"csv(${text})csv\"},\n")
  endforeach()
  configure_file(plan/builtin_profiles.hpp.in ${PROJECT_BINARY_DIR}/src/plan/builtin_profiles.hpp
                 @ONLY)
endfunction()
