# tests/instructions/count runs this. Counts hold for one compiler and its flags, so it names them.
add_executable(pusher pusher.c)
target_link_libraries(pusher PRIVATE pulsepool)
string(JOIN " " built_with ${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}
       ${CMAKE_SYSTEM_PROCESSOR} $<CONFIG> ${CMAKE_C_FLAGS} ${PULSEPOOL_SANITIZE})
target_compile_definitions(pusher PRIVATE "BUILT_WITH=\"${built_with}\"")
