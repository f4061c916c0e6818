# Copies the manual from SOURCE to FOLDER. An install has no sources, so a link to one becomes text.
file(REMOVE_RECURSE ${FOLDER})
file(COPY ${SOURCE}/README.md ${SOURCE}/CHANGELOG.md ${SOURCE}/LICENSE ${SOURCE}/docs
     DESTINATION ${FOLDER} NO_SOURCE_PERMISSIONS)

file(GLOB_RECURSE pages ${FOLDER}/*.md)
foreach(page IN LISTS pages)
    cmake_path(GET page PARENT_PATH directory)
    file(READ ${page} text)
    string(REGEX MATCHALL "\\[[^][;]+\\]\\([^)#:]+\\)" links "${text}")
    foreach(link IN LISTS links)
        string(REGEX MATCH "^\\[(.+)\\]\\((.+)\\)$" link "${link}")
        if(NOT EXISTS ${directory}/${CMAKE_MATCH_2})
            string(REPLACE "${link}" "${CMAKE_MATCH_1}" text "${text}")
        endif()
    endforeach()
    file(WRITE ${page} "${text}")
endforeach()
