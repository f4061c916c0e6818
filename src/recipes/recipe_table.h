/* The built-in chains. The build makes this table from the files in the top folder recipes/. */
#ifndef RECIPES_RECIPE_TABLE_H
#define RECIPES_RECIPE_TABLE_H

typedef struct recipe {
    const char *name, *text;
} recipe;

/* In the order of their names. A row of NULLs ends it. */
extern const recipe recipe_table[];

#endif
