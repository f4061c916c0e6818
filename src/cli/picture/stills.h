/* Frames that are images. One alone is written pixel for pixel; of more, some are laid out as a
 * contact sheet. */
#ifndef CLI_PICTURE_STILLS_H
#define CLI_PICTURE_STILLS_H

#include "picture/page.h"
#include "picture/subject.h"

typedef struct stills stills;

/* Whether the frames are RGB, the planes of video, or grey levels that are more than a grid. */
bool stills_can_show(const subject *what);

/* NULL after a failure. */
stills *stills_create(const subject *what, failure *why);

/* Takes NULL. */
void stills_destroy(stills *film);

void stills_add(stills *film, const frame_block *block);

/* Needs at least one frame. */
void stills_draw(page *sheet, const stills *film);

#endif
