#include "options.h"

#include "io/audio_encoding.h"
#include "values.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

typedef struct option {
    const char *name, *short_name;
    const char *value_name; /* NULL for a flag */
    unsigned commands;
    /* A row has a function that takes its value, or else the offset of its flag or string. */
    bool (*take)(options *parsed, const char *value);
    size_t field;
    const char *expected; /* what `take` accepts */
    bool repeats;
    const char *help;
} option;

static bool take_pulse(options *parsed, const char *value) {
    return parse_integer(value, 1, PP_MAX_COUNT, &parsed->pulse);
}

static bool take_axis(options *parsed, const char *value) {
    int64_t axis;
    if (!parse_integer(value, -PP_MAX_AXES, PP_MAX_AXES - 1, &axis)) return false;
    parsed->reading.axis = parsed->writing.axis = (int)axis;
    return true;
}

static bool take_isa(options *parsed, const char *value) {
    for (pp_isa isa = PP_ISA_BEST; pp_isa_name(isa); isa++) {
        parsed->planning.isa = isa;
        if (strcasecmp(value, pp_isa_name(isa)) == 0) return true;
    }
    return false;
}

static bool take_rate(options *parsed, const char *value) {
    parsed->reading.rate_text = value;
    return parse_rate(value, &parsed->reading.rate);
}

static bool take_dtype(options *parsed, const char *value) {
    parsed->reading.dtype = pp_dtype_from_name(value);
    return parsed->reading.dtype != 0;
}

static bool take_shape(options *parsed, const char *value) {
    return parse_shape(value, &parsed->reading.rank, parsed->reading.shape);
}

static bool take_plane(options *parsed, const char *value) {
    parsed->reading.plane = (char)tolower((unsigned char)value[0]);
    return strlen(value) == 1 && strchr(PLANE_NAMES, parsed->reading.plane);
}

static bool take_encoding(options *parsed, const char *value) {
    parsed->writing.encoding = value;
    return audio_encoding_named(value) != NULL;
}

static bool take_setting(options *parsed, const char *value) {
    setting new_setting = {.text = value, .name_length = strcspn(value, "=")};
    if (parsed->setting_count == MAX_SETTINGS || value[new_setting.name_length] != '=' ||
        !parse_real(value + new_setting.name_length + 1, &new_setting.value))
        return false;
    parsed->settings[parsed->setting_count++] = new_setting;
    return true;
}

static bool take_max_state(options *parsed, const char *value) {
    return parse_byte_count(value, &parsed->planning.max_state_bytes);
}

static bool take_threads(options *parsed, const char *value) {
    return parse_integer(value, 1, PP_MAX_WORKERS, &parsed->planning.workers);
}

static bool take_channels(options *parsed, const char *value) {
    return parse_integer(value, 1, PP_MAX_COUNT, &parsed->channels);
}

static bool take_duration(options *parsed, const char *value) {
    return parse_seconds(value, &parsed->duration);
}

static bool take_latency(options *parsed, const char *value) {
    return parse_seconds(value, &parsed->latency) &&
           parsed->latency.numerator <= parsed->latency.denominator;
}

#define FIELD(member) .field = offsetof(options, member)

enum {
    WRITING = COMMAND_RUN | COMMAND_LIVE,
    READING = COMMAND_RUN | COMMAND_PLAN,
    PLANNING = READING | COMMAND_LIVE
};

// clang-format off
static const option table[] = {
    {"--output", "-o", "FILE", WRITING, FIELD(output),
     .help = "where results go, in the format of its extension"},
    {"--format", NULL, "NAME", WRITING, FIELD(writing.format),
     .help = "the output's format: csv npy png y4m raw wav flac ..."},
    {"--encoding", NULL, "NAME", WRITING, .take = take_encoding,
     .expected = "one of " AUDIO_ENCODING_NAMES,
     .help = "audio output's samples: " AUDIO_ENCODING_NAMES},
    {"--indices", NULL, "FILE", WRITING, FIELD(indices),
     .help = "where the positions from `max ... indices` go"},
    {"--view", NULL, NULL, WRITING, FIELD(view),
     .help = "draw level bars or a spectrogram in the terminal"},
    {"--dtype", NULL, "TYPE", READING, .take = take_dtype,
     .expected = "one of f16 f32 f64 i8 i16 i32 i64 u8 u16 u32 u64",
     .help = "the input is raw frames of this type: u8 i16 f32 ..."},
    {"--shape", NULL, "A,B", READING, .take = take_shape,
     .expected = "a frame's sizes, as 2 for stereo or 720,1280,3 for height, width and RGB "
                 "(at most 7 axes, and 2147483647 cells)",
     .help = "and of this shape: 2 for stereo, 720,1280,3 for RGB"},
    {"--rate", NULL, "HZ", PLANNING, .take = take_rate,
     .expected = "frames a second, above 0, as 48000, 29.97 or 30000/1001",
     .help = "a rate for a device, or for input that has none"},
    {"--axis", NULL, "A", READING, .take = take_axis,
     .expected = "an axis from -8 to 7",
     .help = "a .npy's time axis (default 0; -1 is the last)"},
    {"--plane", NULL, "P", READING, .take = take_plane,
     .expected = "y, u, v or a",
     .help = "read one plane of a video: y, u, v or a"},
    {"--device", NULL, "DEVICE", COMMAND_LIVE, FIELD(device),
     .help = "record from this one: its number, or part of its name"},
    {"--channels", NULL, "N", COMMAND_LIVE, .take = take_channels,
     .expected = "a number of channels, as 2",
     .help = "how many to record (default 1)"},
    {"--duration", NULL, "SECONDS", COMMAND_LIVE, .take = take_duration,
     .expected = "a time above 0, as 10, 1.5s or 250ms",
     .help = "record this long, and not until Ctrl-C"},
    {"--latency", NULL, "SECONDS", COMMAND_LIVE, .take = take_latency,
     .expected = "a time above 0 and up to a second, as 10ms or 0.2",
     .help = "the buffer to ask the device for: 10ms, 0.2"},
    {"--set", NULL, "NAME=NUMBER", PLANNING, .take = take_setting, .repeats = true,
     .expected = "a param's name and a number, as ceiling=0.5 (up to 256 times)",
     .help = "override a `param` of the chain"},
    {"--clocked", NULL, NULL, PLANNING, FIELD(planning.clocked),
     .help = "one frame out per stride, starting with the delay's zeros"},
    {"--pulse", NULL, "N", PLANNING, .take = take_pulse,
     .expected = "a number of frames from 1 to 2147483647",
     .help = "the most frames per push; results do not depend on it"},
    {"--isa", NULL, "NAME", PLANNING, .take = take_isa,
     .expected = "one of c sse2 avx2 avx512 neon",
     .help = "cap the instruction set: c sse2 avx2 avx512 neon"},
    {"--threads", NULL, "N", READING, .take = take_threads,
     .expected = "a number from 1 to 256",
     .help = "share large frames among threads; results do not depend on it"},
    {"--max-state", NULL, "BYTES", PLANNING, .take = take_max_state,
     .expected = "a size, as 512M or 16G",
     .help = "the most memory that a chain may take (default 4G)"},
    {"--json", NULL, NULL, COMMAND_PLAN, FIELD(json),
     .help = "print the plan as JSON"},
    {"--help", "-h", NULL, ~0U, FIELD(help), .repeats = true,
     .help = "print this"},
    {"--version", NULL, NULL, ~0U, FIELD(version), .repeats = true,
     .help = "print the version"},
};
// clang-format on

_Static_assert(COUNT_OF(table) <= 64, "options.given has a bit per row");

static uint64_t bit_of(const option *row) {
    return UINT64_C(1) << (row - table);
}

static bool spells(const char *name, const char *word, size_t length) {
    return name && strlen(name) == length && strncmp(name, word, length) == 0;
}

static const option *find_option(const char *word, failure *why) {
    size_t length = strcspn(word, "=");
    for (const option *row = table; row < table + COUNT_OF(table); row++)
        if (spells(row->name, word, length) || spells(row->short_name, word, length)) return row;
    failure_set(why, FAILURE_USAGE, "unknown option '%s'; the options are", word);
    for (const option *row = table; row < table + COUNT_OF(table); row++)
        failure_append(why, " %s", row->name);
    return NULL;
}

static bool store(options *parsed, const option *row, const char *value, failure *why) {
    if ((parsed->given & bit_of(row)) && !row->repeats)
        return refuse(why, "'%s' is given twice; give it once", row->name);
    parsed->given |= bit_of(row);
    if (row->take)
        return row->take(parsed, value) ||
               refuse(why, "%s cannot be '%s'; give %s", row->name, value, row->expected);
    void *field = (char *)parsed + row->field;
    if (!row->value_name) {
        *(bool *)field = true;
        return true;
    }
    *(const char **)field = value;
    return *value != '\0' || refuse(why, "%s cannot be ''; give a %s", row->name, row->value_name);
}

/* Takes the option at `*index`, and moves that past its value. */
static bool parse_option(options *parsed, int count, char *const words[], int *index,
                         failure *why) {
    const char *word = words[*index], *equals = strchr(word, '=');
    const option *row = find_option(word, why);
    if (!row) return false;
    if (!row->value_name)
        return equals ? refuse(why, "'%s' takes no value; give %s alone", word, row->name)
                      : store(parsed, row, "", why);
    if (equals) return store(parsed, row, equals + 1, why);
    if (*index + 1 == count || strncmp(words[*index + 1], "--", 2) == 0)
        return refuse(why, "'%s' needs a value: %s %s", word, word, row->value_name);
    return store(parsed, row, words[++*index], why);
}

bool options_parse(options *parsed, int count, char *const words[], failure *why) {
    *parsed = (options){0};
    bool only_operands = false;
    for (int index = 0; index < count; index++) {
        const char *word = words[index];
        if (only_operands || word[0] != '-' || word[1] == '\0') {
            if (parsed->operand_count <= MAX_OPERANDS)
                parsed->operands[parsed->operand_count++] = word;
        } else if (strcmp(word, "--") == 0) {
            only_operands = true;
        } else if (!parse_option(parsed, count, words, &index, why)) {
            return false;
        }
    }
    return true;
}

bool options_check_command(const options *parsed, command_flag command, const char *command_name,
                           failure *why) {
    for (const option *row = table; row < table + COUNT_OF(table); row++)
        if ((parsed->given & bit_of(row)) && !(row->commands & command))
            return refuse(why, "'%s' is no option of `pulsepool %s`; leave it out",
                          row->short_name ? row->short_name : row->name, command_name);
    return true;
}

void options_print(FILE *file) {
    for (const option *row = table; row < table + COUNT_OF(table); row++) {
        int used =
            fprintf(file, "  %s%s%s %s", row->short_name ? row->short_name : "",
                    row->short_name ? ", " : "", row->name, row->value_name ? row->value_name : "");
        fprintf(file, "%*s%s\n", 22 - used, "", row->help);
    }
}
