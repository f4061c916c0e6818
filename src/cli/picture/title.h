/* The top of a picture: the chain as it was typed, or a recipe's name and summary. */
#ifndef CLI_PICTURE_TITLE_H
#define CLI_PICTURE_TITLE_H

#include "base/format.h"
#include "picture/page.h"

/* Begins a page with its title and `body_height` below that. Returns where the body starts. */
double title_begin_page(page *sheet, const stream_origin *origin, double body_height);

/* All of it, for a file's own title. It may be written in `room`. */
const char *title_in_full(const stream_origin *origin, short_text *room);

#endif
