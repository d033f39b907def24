# Calls that must not compile, and the message that each must give.
function(oblong_add_refusal name message)
  add_library(oblong_refused_${name} OBJECT EXCLUDE_FROM_ALL refused.cpp)
  target_compile_definitions(oblong_refused_${name} PRIVATE ${name})
  target_link_libraries(oblong_refused_${name} PRIVATE oblong::oblong)
  set_target_properties(oblong_refused_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME Refused.${name} COMMAND ${CMAKE_COMMAND} --build ${CMAKE_BINARY_DIR} --target
                                        oblong_refused_${name})
  # The compiler quotes source lines too, so the message alone would prove nothing.
  set_tests_properties(
    Refused.${name} PROPERTIES RESOURCE_LOCK build_folder PASS_REGULAR_EXPRESSION
                               "error[^\n]*oblong: [^\n]*${message}")
endfunction()

oblong_add_refusal(WRONG_RANK "must have rank 2")
oblong_add_refusal(DIFFERENT_RANKS "must have the same rank")
oblong_add_refusal(REAL_OUTPUT "output must be complex")
oblong_add_refusal(OWN_ELEMENT_ACCESS "element access of their own")
oblong_add_refusal(WRONG_STATUS "View of int, of rank 0")
oblong_add_refusal(CONST_OUTPUT "cannot be a View of const")
if(OBLONG_KOKKOS_DEVICES MATCHES "CUDA|HIP|SYCL")
  oblong_add_refusal(UNREACHABLE_MEMORY "cannot reach the memory space")
endif()
