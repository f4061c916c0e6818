foreach(topic declarations errors numbers stages statements)
    pulsepool_add_test(chain_${topic} test_${topic}.c parsing.c)
endforeach()

# A locale with a decimal comma, compiled into the build tree (Debian: locales).
if(NOT CMAKE_CROSSCOMPILING)
    find_program(LOCALEDEF localedef REQUIRED)
    pulsepool_add_test(chain_locale test_locale.c parsing.c)
    add_test(NAME chain_locale_setup
             COMMAND ${LOCALEDEF} -i de_DE -f ISO-8859-1 ${CMAKE_CURRENT_BINARY_DIR}/decimal_comma)
    set_tests_properties(chain_locale_setup PROPERTIES FIXTURES_SETUP decimal_comma)
    set_tests_properties(chain_locale PROPERTIES FIXTURES_REQUIRED decimal_comma
                         ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
endif()
