#include "option_table.h"

#include "io/audio_encoding.h"
#include "values.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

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

static bool take_track(options *parsed, const char *value) {
    parsed->reading.track = strcasecmp(value, "audio") == 0   ? PP_TRACK_AUDIO
                            : strcasecmp(value, "video") == 0 ? PP_TRACK_VIDEO
                                                              : PP_TRACK_ANY;
    return parsed->reading.track != PP_TRACK_ANY;
}

static bool take_resample(options *parsed, const char *value) {
    return parse_integer(value, 1, MOST_RESAMPLED_RATE, &parsed->reading.resample);
}

static bool take_size(options *parsed, const char *value) {
    char width[16];
    const size_t digits = strcspn(value, "xX");
    if (digits >= sizeof width || !value[digits]) return false;
    snprintf(width, sizeof width, "%.*s", (int)digits, value);
    return parse_integer(width, 1, MOST_PICTURE_SIZE, &parsed->reading.width) &&
           parse_integer(value + digits + 1, 1, MOST_PICTURE_SIZE, &parsed->reading.height);
}

/* ffmpeg would round a rate with larger terms. */
static bool take_fps(options *parsed, const char *value) {
    fraction typed;
    return parse_rate(value, &typed) &&
           fraction_multiply(typed, (fraction){1, 1}, 1001000, &parsed->reading.fps);
}

static bool take_encoding(options *parsed, const char *value) {
    parsed->writing.encoding = value;
    return audio_encoding_named(value) != NULL;
}

static bool parse_assignment(const char *text, assignment *parsed) {
    const char *equals = strchr(text, '=');
    if (!equals || equals == text || equals[1] == '\0') return false;
    *parsed = (assignment){.text = text, .name_bytes = (int)(equals - text), .value = equals + 1};
    return true;
}

static bool take_setting(options *parsed, const char *value) {
    if (parsed->setting_count == MAX_SETTINGS) return false;
    setting *added = &parsed->settings[parsed->setting_count++];
    if (!parse_assignment(value, &added->typed)) return false;
    added->is_duration = parse_duration(added->typed.value, &added->value);
    return added->is_duration || parse_real(added->typed.value, &added->value);
}

static bool take_port(options *parsed, const char *value) {
    return parsed->port_count < MAX_PORT_FILES &&
           parse_assignment(value, &parsed->ports[parsed->port_count++]);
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
const option option_table[] = {
    {"--output", "-o", "FILE", WRITING, FIELD(output),
     .help = "where results go, in the format of its extension"},
    {"--format", NULL, "NAME", WRITING, FIELD(writing.format),
     .help = "the output's format: csv npy png y4m raw wav flac ..."},
    {"--encoding", NULL, "NAME", WRITING, .take = take_encoding,
     .expected = "one of " AUDIO_ENCODING_NAMES,
     .help = "audio output's samples: " AUDIO_ENCODING_NAMES},
    {"--indices", NULL, "FILE", WRITING, FIELD(indices),
     .help = "where the positions from `max ... indices` go"},
    {"--port", NULL, "NAME=FILE", PLANNING, .take = take_port, .repeats = true,
     .expected = "a name and a file, as key=voice.wav (for up to 7 inputs and 7 outputs)",
     .help = "the file of the chain's `input NAME` or `output NAME`"},
    {"--events", NULL, NULL, WRITING, FIELD(writing.events),
     .help = "CSV of when each cell is true: start,end,cell,peak"},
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
    {"--track", NULL, "KIND", READING, .take = take_track,
     .expected = "audio or video",
     .help = "of a file that has both: audio, or video (the default)"},
    {"--resample", NULL, "HZ", READING, .take = take_resample,
     .expected = "a whole number of hertz up to 10000000, as 16000",
     .help = "convert sound to this rate as it is read"},
    {"--size", NULL, "WxH", READING, .take = take_size,
     .expected = "a width and a height from 1 to 16384, as 640x360",
     .help = "scale video to this size as it is read"},
    {"--fps", NULL, "RATE", READING, .take = take_fps,
     .expected = "frames a second, above 0, as 10, 29.97 or 30000/1001",
     .help = "drop or repeat a video's frames, to have this rate"},
    {"--device", NULL, "DEVICE", COMMAND_LIVE, FIELD(device),
     .help = "record from this one: its number, or part of its name"},
    {"--channels", NULL, "N", COMMAND_LIVE, .take = take_channels,
     .expected = "a number of channels, as 2",
     .help = "how many to record (default: the fewest that the chain takes)"},
    {"--duration", NULL, "SECONDS", COMMAND_LIVE, .take = take_duration,
     .expected = "a time above 0, as 10, 1.5s or 250ms",
     .help = "record this long, and not until Ctrl-C"},
    {"--latency", NULL, "SECONDS", COMMAND_LIVE, .take = take_latency,
     .expected = "a time above 0 and up to a second, as 10ms or 0.2",
     .help = "the buffer to ask the device for: 10ms, 0.2"},
    {"--set", NULL, "NAME=VALUE", PLANNING, .take = take_setting, .repeats = true,
     .expected = "a param's name and a number or a duration, as ceiling=0.5 or attack=10ms "
                 "(up to 256 times)",
     .help = "override a `param` of the chain: 0.5, 10ms"},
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
    {0},
};
// clang-format on

_Static_assert(COUNT_OF(option_table) <= 64, "options.given has a bit per row");
