# Writes the chains in FILES to the C source TABLE, in the order of their names. They are arrays of
# bytes, because C limits the length of a string literal.
foreach(file IN LISTS FILES)
    cmake_path(GET file STEM LAST_ONLY name)
    if(NOT name MATCHES "^[a-z0-9][a-z0-9._-]*$")
        message(FATAL_ERROR "${file}: a recipe's name is of small letters, digits and . _ -")
    endif()
    list(APPEND names ${name})
    file(READ ${file} bytes_of_${name} HEX)
endforeach()
list(SORT names)

set(index 0)
foreach(name IN LISTS names)
    string(REGEX REPLACE ".." "'\\\\x\\0'," bytes "${bytes_of_${name}}")
    string(APPEND texts "static const char text_${index}[] = {${bytes}0};\n")
    string(APPEND rows "    {.name = \"${name}\", .text = text_${index}},\n")
    math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${TABLE}
     "#include \"recipe_table.h\"\n\n${texts}\nconst recipe recipe_table[] = {\n${rows}    {0}};\n")
