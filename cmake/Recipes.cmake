# Every recipes/NAME.chain, as the table of src/recipes/recipe_table.h. The program and the Python
# package link it. The library does not, so firmware pays nothing for it.
file(GLOB recipe_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/recipes/*.chain)
add_custom_command(OUTPUT recipe_table.c DEPENDS ${recipe_files} cmake/RecipeTable.cmake
    COMMAND ${CMAKE_COMMAND} "-DFILES=${recipe_files}" -DTABLE=recipe_table.c
            -P ${PROJECT_SOURCE_DIR}/cmake/RecipeTable.cmake VERBATIM)
add_library(pulsepool_recipes STATIC ${PROJECT_BINARY_DIR}/recipe_table.c)
target_include_directories(pulsepool_recipes PUBLIC ${PROJECT_SOURCE_DIR}/src/recipes)
set_target_properties(pulsepool_recipes PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
