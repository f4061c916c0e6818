#include "picture/title.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "chain/word.h"

enum { MOST_LINES = 5, TITLE_LINE_HEIGHT = 22, TITLE_GAP = 6 };
enum { TITLE_WIDTH = PAGE_WIDTH - 2 * PAGE_MARGIN };

typedef struct title {
    int count;
    bool is_cut;
    text_style styles[MOST_LINES];
    clean_text lines[MOST_LINES];
} title;

const char *title_in_full(const stream_origin *origin, short_text *room) {
    if (!origin->recipe) return origin->chain;
    snprintf(room->text, sizeof room->text, "recipe:%s", origin->recipe);
    return room->text;
}

/* Of the first `bytes` bytes: those before a stage if that fills half of the line, or else before a
 * word. */
static size_t bytes_before_break(const char *text, size_t bytes) {
    for (size_t end = bytes; end > bytes / 2; end--)
        if (text[end] == '|' || text[end - 1] == ';') return end;
    for (size_t end = bytes; end > bytes / 2; end--)
        if (text[end] == ' ' || text[end - 1] == ',') return end;
    return bytes;
}

static void add_wrapped(page *sheet, title *top, text_style style, const char *text, size_t bytes) {
    while (bytes > 0 && isspace((unsigned char)text[bytes - 1]))
        bytes--;
    const clean_text clean = text_clean(text, bytes);
    for (const char *rest = clean.text; *(rest += strspn(rest, " "));) {
        top->is_cut = top->count == MOST_LINES;
        if (top->is_cut) return;
        size_t taken = page_fitting_bytes(sheet, style, rest, TITLE_WIDTH);
        if (taken == 0) return;
        if (rest[taken]) taken = bytes_before_break(rest, taken);
        top->styles[top->count] = style;
        top->lines[top->count++] = text_clean(rest, taken);
        rest += taken;
    }
    top->is_cut |= strlen(clean.text) < bytes;
}

static const char *next_line(const char *text) {
    text += strcspn(text, "\n");
    return text + (*text == '\n');
}

static void add_as_typed(page *sheet, title *top, const char *chain) {
    for (; *chain && !top->is_cut; chain = next_line(chain))
        add_wrapped(sheet, top, TEXT_CODE, chain, strcspn(chain, "\n"));
}

/* The comment that opens a chain, if one does. */
static void add_summary(page *sheet, title *top, const char *chain) {
    if (*chain != '#') return;
    chain += strspn(chain, "# \t");
    const clean_text line = text_clean(chain, strcspn(chain, "\r\n"));
    top->styles[top->count] = TEXT_FAINT;
    top->lines[top->count++] = page_shorten(sheet, TEXT_FAINT, line.text, TITLE_WIDTH);
}

/* The statements one after another, without comments. */
static void add_statements(page *sheet, title *top, const char *chain) {
    char joined[2 * MOST_TEXT_BYTES] = "";
    size_t used = 0;
    for (; *chain && used < sizeof joined; chain = next_line(chain)) {
        chain += strspn(chain, " \t");
        int bytes = (int)strcspn(chain, "#\n");
        while (bytes > 0 && (isspace((unsigned char)chain[bytes - 1]) || chain[bytes - 1] == ';'))
            bytes--;
        if (bytes == 0) continue;
        used += (size_t)snprintf(joined + used, sizeof joined - used, "%s%.*s", used ? "; " : "",
                                 bytes, chain);
    }
    add_wrapped(sheet, top, TEXT_CODE, joined, strlen(joined));
}

static void mark_cut(page *sheet, title *top) {
    char marked[MOST_TEXT_BYTES + 4];
    const int last = top->count - 1;
    snprintf(marked, sizeof marked, "%s ...", top->lines[last].text);
    top->lines[last] = page_shorten(sheet, top->styles[last], marked, TITLE_WIDTH);
}

static void compose(page *sheet, title *top, const stream_origin *origin) {
    const char *chain = pp_past_byte_order_mark(origin->chain);
    if (origin->recipe) {
        short_text room;
        const char *name = title_in_full(origin, &room);
        add_wrapped(sheet, top, TEXT_LARGE, name, strlen(name));
        add_summary(sheet, top, chain);
        return;
    }
    add_as_typed(sheet, top, chain);
    if (!top->is_cut) return;
    *top = (title){0};
    add_summary(sheet, top, chain);
    add_statements(sheet, top, chain);
    if (top->is_cut && top->count > 0) mark_cut(sheet, top);
}

double title_begin_page(page *sheet, const stream_origin *origin, double body_height) {
    title top = {0};
    compose(sheet, &top, origin);
    const double body = PAGE_MARGIN + top.count * TITLE_LINE_HEIGHT + TITLE_GAP;
    page_begin(sheet, PAGE_WIDTH, (int)ceil(body + body_height) + PAGE_MARGIN / 2);
    for (int i = 0; i < top.count; i++)
        page_write(sheet, top.styles[i], ANCHOR_START, PAGE_MARGIN,
                   (double)PAGE_MARGIN + line_height / 4.0 + i * TITLE_LINE_HEIGHT,
                   top.lines[i].text);
    return body;
}
