#include "io/y4m_header.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct sampling {
    const char *name;
    int plane_count, step_x, step_y;
} sampling;

/* Names are matched as prefixes, so "444alpha" must come before "444". */
static const sampling samplings[] = {
    {.name = "420", .plane_count = 3, .step_x = 2, .step_y = 2},
    {.name = "422", .plane_count = 3, .step_x = 2, .step_y = 1},
    {.name = "444alpha", .plane_count = 4, .step_x = 1, .step_y = 1},
    {.name = "444", .plane_count = 3, .step_x = 1, .step_y = 1},
    {.name = "411", .plane_count = 3, .step_x = 4, .step_y = 1},
    {.name = "mono", .plane_count = 1, .step_x = 1, .step_y = 1},
};

typedef struct header_fields {
    int64_t width, height;
    fraction rate;
    const sampling *sampling;
    video_traits video;
} header_fields;

/* Reads digits up to `stop`, and returns what follows that; NULL if there is anything else. */
static const char *parse_number(const char *text, char stop, int64_t *number) {
    char *end;
    *number = strtoll(text, &end, 10);
    return isdigit((unsigned char)*text) && *end == stop && *number <= INT32_MAX ? end + 1 : NULL;
}

static bool parse_ratio(const char *text, fraction *ratio) {
    text = parse_number(text, ':', &ratio->numerator);
    if (!text || !parse_number(text, '\0', &ratio->denominator)) return false;
    if (ratio->numerator == 0 || ratio->denominator == 0) *ratio = (fraction){0, 0};
    return true;
}

/* What follows the sampling's name: nothing, a siting, or the depth as in "420p10" and "mono16". */
static bool parse_depth(const char *text, header_fields *fields) {
    static const char *const sitings[] = {"", "jpeg", "mpeg2", "paldv"};
    for (size_t i = 0; i < COUNT_OF(sitings); i++) {
        if (strcmp(text, sitings[i]) != 0) continue;
        fields->video.siting = sitings[i];
        fields->video.bits = 8;
        return i == 0 || fields->sampling->step_y == 2;
    }
    int64_t bits;
    if (!parse_number(text + (*text == 'p'), '\0', &bits) || bits < 8 || bits > 16) return false;
    fields->video.siting = "";
    fields->video.bits = (int)bits;
    return true;
}

static bool parse_colorspace(const char *text, header_fields *fields) {
    for (size_t i = 0; i < COUNT_OF(samplings); i++) {
        size_t length = strlen(samplings[i].name);
        if (strncmp(text, samplings[i].name, length) != 0) continue;
        fields->sampling = &samplings[i];
        return parse_depth(text + length, fields);
    }
    return false;
}

static bool parse_tag(const char *tag, header_fields *fields) {
    const char *value = tag + 1;
    switch (tag[0]) {
    case 'W': return parse_number(value, '\0', &fields->width) && fields->width > 0;
    case 'H': return parse_number(value, '\0', &fields->height) && fields->height > 0;
    case 'F': return parse_ratio(value, &fields->rate);
    case 'A': return parse_ratio(value, &fields->video.pixel_aspect);
    case 'C': return parse_colorspace(value, fields);
    case 'I':
        /* Mixed interlacing is told frame by frame, which a pool over frames cannot keep. */
        fields->video.interlacing = (char)(*value == 'm' ? '?' : *value);
        return strlen(value) == 1 && strchr("ptbm?", *value);
    default:
        if (strcmp(tag, "XCOLORRANGE=FULL") == 0) fields->video.range = RANGE_FULL;
        if (strcmp(tag, "XCOLORRANGE=LIMITED") == 0) fields->video.range = RANGE_LIMITED;
        return true;
    }
}

static bool fail_tag(char *tag, const char *name, failure *why) {
    for (char *at = tag; *at; at++)
        if (!isprint((unsigned char)*at)) *at = '?';
    if (tag[0] == 'C')
        return fail(why,
                    "%s has the pixel format '%s'; mono, 420, 422 and 444 can be read, at 8 to 16 "
                    "bits. Convert it with ffmpeg's -pix_fmt yuv444p",
                    name, tag);
    return fail(why, "%s is damaged: its Y4M header has the impossible '%s'", name, tag);
}

static bool parse_tags(char *line, const char *name, header_fields *fields, failure *why) {
    char *rest;
    const char *magic = strtok_r(line, " ", &rest);
    if (!magic || strcmp(magic, Y4M_MAGIC) != 0) return fail(why, "%s is no Y4M video", name);
    for (char *tag; (tag = strtok_r(NULL, " ", &rest));)
        if (!parse_tag(tag, fields)) return fail_tag(tag, name, why);
    if (fields->width == 0 || fields->height == 0)
        return fail(why, "%s is damaged: its Y4M header lacks the width or the height", name);
    return fields->width * fields->height <= PP_MAX_COUNT ||
           fail(why, "%s claims frames of %" PRId64 "x%" PRId64 ", past the limit of %d cells",
                name, fields->width, fields->height, PP_MAX_COUNT);
}

int64_t y4m_chroma_size(int64_t luma_size, int step) {
    return (luma_size + step - 1) / step;
}

static stream_format format_from(const header_fields *fields) {
    const sampling *layout = fields->sampling;
    stream_format format = format_of_frames(fields->video.bits > 8 ? PP_U16 : PP_U8, 0, NULL);
    format.input_rate = fields->rate;
    format.video = fields->video;
    format.video.sampling = layout->name;
    format.video.chroma_step_x = layout->step_x;
    format.video.chroma_step_y = layout->step_y;
    format.plane_count = layout->plane_count;
    for (int i = 0; i < layout->plane_count; i++) {
        int step_y = i ? layout->step_y : 1, step_x = i ? layout->step_x : 1;
        format.planes[i] = (plane_format){
            .name = PLANE_NAMES[i],
            .rank = 2,
            .shape = {y4m_chroma_size(fields->height, step_y),
                      y4m_chroma_size(fields->width, step_x)},
            .steps = {step_y, step_x},
        };
    }
    return format;
}

static size_t line_bytes(const unsigned char *bytes, size_t count) {
    const unsigned char *end =
        memchr(bytes, '\n', count < Y4M_MAX_LINE_BYTES ? count : Y4M_MAX_LINE_BYTES);
    return end ? (size_t)(end - bytes) + 1 : 0;
}

size_t y4m_header_parse(const unsigned char *bytes, size_t count, const char *name,
                        stream_format *format, failure *why) {
    size_t size = line_bytes(bytes, count);
    if (size == 0) {
        failure_set(why, FAILURE_OTHER, "%s is %s: its Y4M header has no end", name,
                    count < Y4M_MAX_LINE_BYTES ? "truncated" : "damaged");
        return 0;
    }
    char line[Y4M_MAX_LINE_BYTES];
    memcpy(line, bytes, size - 1);
    line[size - 1] = '\0';
    header_fields fields = {.sampling = &samplings[0],
                            .video = {.siting = "jpeg", .bits = 8, .interlacing = '?'}};
    if (!parse_tags(line, name, &fields, why)) return 0;
    *format = format_from(&fields);
    return size;
}

size_t y4m_frame_line_bytes(const unsigned char *bytes, size_t count) {
    const size_t word = strlen(Y4M_FRAME_LINE) - 1;
    size_t size = line_bytes(bytes, count);
    bool is_frame = size > word && memcmp(bytes, Y4M_FRAME_LINE, word) == 0 &&
                    (bytes[word] == '\n' || bytes[word] == ' ');
    return is_frame ? size : 0;
}

short_text y4m_header_write(int64_t width, int64_t height, fraction rate,
                            const video_traits *video) {
    static const char *const ranges[] = {"", " XCOLORRANGE=LIMITED", " XCOLORRANGE=FULL"};
    char depth[16];
    if (video->bits > 8)
        snprintf(depth, sizeof depth, strcmp(video->sampling, "mono") ? "p%d" : "%d", video->bits);
    else
        snprintf(depth, sizeof depth, "%s", video->siting);
    short_text line;
    snprintf(line.text, sizeof line.text, Y4M_MAGIC " W%d H%d F%d:%d I%c A%d:%d C%s%s%s\n",
             (int)width, (int)height, (int)rate.numerator, (int)rate.denominator,
             video->interlacing, (int)video->pixel_aspect.numerator,
             (int)video->pixel_aspect.denominator, video->sampling, depth, ranges[video->range]);
    return line;
}
