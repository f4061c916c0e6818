#include "picture/subject.h"

#include "base/allocate.h"

#include <pulsepool/frequency.h>
#include <stdlib.h>

bool subject_open(subject *what, const stream_format *format, failure *why) {
    const stream_origin *origin = &format->origin;
    const plane_format *frame = &format->planes[0];
    *what = (subject){.format = format};
    if (!meaning_find(&what->values, origin, why)) return false;
    if (frame->rank == 0 || frame->shape[0] == 1 ||
        pp_plan_frequencies(origin->plan, origin->output, NULL, 0) != PP_OK)
        return true;
    const size_t count = (size_t)frame->shape[0];
    what->hertz = allocate(count, sizeof *what->hertz, "the picture", why);
    return what->hertz &&
           (pp_plan_frequencies(origin->plan, origin->output, what->hertz, count) == PP_OK ||
            fail(why, "there is not enough memory for the picture"));
}

void subject_close(subject *what) {
    free(what->hertz);
}

const char *subject_unit(const subject *what) {
    return what->values.kind == VALUES_DECIBELS && !what->format->labels ? "dB" : "";
}

short_text subject_describe_value(const subject *what, double value) {
    const char *unit = subject_unit(what);
    short_text out;
    snprintf(out.text, sizeof out.text, "%.40s%s%s", describe_value(value).text, *unit ? " " : "",
             unit);
    return out;
}

const char *subject_band_name(const subject *what, const frame_rows *rows, size_t band,
                              short_text *room) {
    if (rows->names) return rows->names[band];
    if (rows->bands == 1) return "";
    const pp_facts *input = &pp_plan_describe(what->format->origin.plan)->input;
    const bool are_channels = input->rank == 1 && (size_t)input->frame_cells == rows->bands;
    if (what->hertz && !isnan(what->hertz[band]))
        snprintf(room->text, sizeof room->text, "%.40s Hz", describe_value(what->hertz[band]).text);
    else
        snprintf(room->text, sizeof room->text, "%s %zu", are_channels ? "channel" : "cell", band);
    return room->text;
}

const char *subject_panel_name(const subject *what, const frame_rows *rows, size_t panel,
                               short_text *room) {
    const stream_format *format = what->format;
    const plane_format *frame = &format->planes[0];
    if (rows->panels < rows->band_cells)
        snprintf(room->text, sizeof room->text, "the peak of %zu channels", rows->band_cells);
    else if (format->labels && !rows->names &&
             (size_t)frame->shape[frame->rank - 1] == rows->panels)
        return format->labels[panel];
    else if (rows->panels > 1)
        snprintf(room->text, sizeof room->text, "channel %zu", panel);
    else
        return "";
    return room->text;
}

ticks subject_band_ticks(const subject *what, const frame_rows *rows, int most) {
    if (rows->names) return ticks_of_cells(rows->bands, rows->names, MOST_TICKS);
    if (what->hertz) return ticks_of_frequencies(what->hertz, rows->bands, most);
    ticks axis = ticks_of_cells(rows->bands, NULL, most);
    axis.name = what->values.kind == VALUES_CEPSTRUM ? "coefficient" : "cell";
    return axis;
}
