/* Frames of two axes as a heat map of their mean, above a strip of smaller ones that follow time.
 */
#ifndef CLI_PICTURE_HEAT_MAP_H
#define CLI_PICTURE_HEAT_MAP_H

#include "picture/page.h"
#include "picture/subject.h"

typedef struct heat_map heat_map;

/* NULL after a failure. */
heat_map *heat_map_create(const subject *what, failure *why);

/* Takes NULL. */
void heat_map_destroy(heat_map *heat);

void heat_map_add(heat_map *heat, const frame_block *block);

/* Needs at least one frame. */
void heat_map_draw(page *sheet, const heat_map *heat);

#endif
