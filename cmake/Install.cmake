# What an install holds besides the program: the library, its headers, the files that CMake and
# pkg-config find it by, and the manual. It can be moved as a whole.
include(CMakePackageConfigHelpers)

set(config_directory ${CMAKE_INSTALL_LIBDIR}/cmake/pulsepool)
install(TARGETS pulsepool EXPORT pulsepool INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/pulsepool TYPE INCLUDE)
install(EXPORT pulsepool NAMESPACE pulsepool:: FILE pulsepoolConfig.cmake
        DESTINATION ${config_directory})
write_basic_package_version_file(pulsepoolConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/pulsepoolConfigVersion.cmake DESTINATION ${config_directory})

set(pc_directory ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_to_include ${pc_directory} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(NOT BUILD_SHARED_LIBS)
    # With no shared library beside it, this is needed with or without --static.
    set(pc_dependencies -lm)
endif()
configure_file(cmake/pulsepool.pc.in pulsepool.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/pulsepool.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

file(GLOB manual_files CONFIGURE_DEPENDS docs/*)
add_custom_command(OUTPUT manual/README.md
                   DEPENDS README.md CHANGELOG.md LICENSE ${manual_files} cmake/Manual.cmake
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DFOLDER=${PROJECT_BINARY_DIR}/manual
            -P ${PROJECT_SOURCE_DIR}/cmake/Manual.cmake VERBATIM)
add_custom_target(pulsepool_manual ALL DEPENDS ${PROJECT_BINARY_DIR}/manual/README.md)
install(DIRECTORY ${PROJECT_BINARY_DIR}/manual/ TYPE DOC)
if(PULSEPOOL_PROGRAM AND NOT CMAKE_CROSSCOMPILING)
    add_custom_command(OUTPUT pulsepool.1 DEPENDS pulsepool_program cmake/ManPage.cmake
        COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:pulsepool_program> -DPAGE=pulsepool.1
                -DVERSION=${PROJECT_VERSION} -P ${PROJECT_SOURCE_DIR}/cmake/ManPage.cmake)
    add_custom_target(pulsepool_man_page ALL DEPENDS pulsepool.1)
    install(FILES ${PROJECT_BINARY_DIR}/pulsepool.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ DEB)
    set(CPACK_PACKAGE_CONTACT "The pulsepool project")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION sound)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    if(PULSEPOOL_PROGRAM)
        set(CPACK_DEBIAN_PACKAGE_DEPENDS "ffmpeg, fonts-dejavu-core")
    endif()
    set(CPACK_PACKAGE_DESCRIPTION "The program, and the C library with its headers.")
    include(CPack)
endif()
