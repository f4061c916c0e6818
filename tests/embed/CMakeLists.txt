# The scripts here compare its output between machines.
add_executable(fingerprint fingerprint.c)
target_link_libraries(fingerprint PRIVATE pulsepool)
