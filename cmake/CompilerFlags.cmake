# Flags for everything that this project compiles. They are set on the directory, so a parent
# project is not affected.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

# The static library often ends up inside a plug-in, which is a shared one.
if(NOT DEFINED CMAKE_POSITION_INDEPENDENT_CODE AND NOT CMAKE_SYSTEM_NAME STREQUAL "Generic")
    set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()

if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    # A fused multiply-add would make the bits depend on the instruction set.
    add_compile_options(-ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla -Wundef
                        "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
    if(MINGW)
        # Its isnan and signbit are macros that convert to float in a branch that is not taken.
        add_compile_options(-Wno-float-conversion)
    endif()
    if(PULSEPOOL_WERROR)
        add_compile_options(-Werror)
    endif()
    if(PULSEPOOL_SANITIZE)
        add_compile_options(-fsanitize=${PULSEPOOL_SANITIZE} -fno-sanitize-recover=all
                            -fno-omit-frame-pointer)
        add_compile_definitions(PP_SANITIZED)
        add_link_options(-fsanitize=${PULSEPOOL_SANITIZE})
    endif()
endif()
