find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile>=1.1)
pkg_check_modules(PORTAUDIO REQUIRED IMPORTED_TARGET portaudio-2.0)

# All but main, so that tests and fuzzers can link it. Includes point one way:
#     commands/ -> live/ -> this directory -> io/read/, io/write/ -> io/, picture/ -> base/
add_library(pulsepool_cli STATIC
    commands/devices.c commands/help.c commands/live.c commands/plan.c commands/recipes.c
    commands/run.c
    live/capture.c live/device.c live/load.c live/queue.c
    chain_text.c clashes.c command_line.c engine.c inputs.c job.c option_table.c outputs.c
    plan_json.c plan_table.c planning.c progress.c recipe_lookup.c requirement.c routes.c settings.c
    values.c
    io/audio_encoding.c io/ffmpeg.c io/file_identity.c io/npy_header.c io/speakers.c io/system.c
    io/transposer.c io/y4m_header.c
    base/allocate.c base/block.c base/cells.c base/clock.c base/failure.c base/format.c
    base/signals.c base/threads.c base/words.c)
include(io/read/readers.cmake)
include(io/write/writers.cmake)
include(picture/pictures.cmake)
target_include_directories(pulsepool_cli PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}
                           PRIVATE ${PROJECT_SOURCE_DIR}/src)
# The program uses these self-contained internals of the library. A shared library hides them, so
# the program then compiles them for itself.
if(BUILD_SHARED_LIBS)
    target_sources(pulsepool_cli PRIVATE ../chain/number.c ../chain/spelling.c ../chain/word.c
                   ../core/half.c)
endif()
target_compile_definitions(pulsepool_cli PUBLIC _XOPEN_SOURCE=700 _DARWIN_C_SOURCE _FILE_OFFSET_BITS=64)
target_link_libraries(pulsepool_cli PUBLIC pulsepool::pulsepool pulsepool_recipes
                      PRIVATE PkgConfig::SNDFILE PkgConfig::PORTAUDIO Threads::Threads m)

# GCC brings OpenMP, and Clang may not. Only --threads needs it.
find_package(OpenMP COMPONENTS C)
if(OpenMP_C_FOUND)
    target_link_libraries(pulsepool_cli PRIVATE OpenMP::OpenMP_C)
endif()

add_executable(pulsepool_program commands/main.c)
target_link_libraries(pulsepool_program PRIVATE pulsepool_cli)
set_target_properties(pulsepool_program PROPERTIES
    OUTPUT_NAME pulsepool RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(BUILD_SHARED_LIBS)
    file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(pulsepool_program PROPERTIES
        INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${bin_to_lib}")
endif()
install(TARGETS pulsepool_program)
