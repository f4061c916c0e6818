/* Which codec takes a sound, and the samples that ffmpeg is fed for it. ffmpeg puts the channels
 * into the codec's own order. */
#include "base/allocate.h"
#include "io/write/ffmpeg_feed.h"
#include "io/write/sound.h"

#include <inttypes.h>
#include <string.h>

enum {
    BACK_PAIR = 0x30,
    SIDE_PAIR = 0x600,
    BETWEEN_PAIRS = 0x1C0,
    MOST_NAMED_CHANNELS = 8,
    MOST_CONVERTED_CHANNELS = 64
};

/* Each list ends with 0. A layout is WAV's channel mask: 0x3 is stereo, 0x33 quad, 0x3F 5.1 and
 * 0x63F 7.1. A codec's first layout of a size is the one for unknown speakers. */
static const uint32_t xiph_layouts[] = {0x4, 0x3, 0x7, 0x33, 0x37, 0x3F, 0x70F, 0x63F, 0};
static const uint32_t aac_layouts[] = {0x4, 0x3, 0x7, 0xB, 0x107, 0x33, 0x37, 0x3F, 0x63F, 0};
static const uint32_t alac_layouts[] = {0x4, 0x3, 0x7, 0x107, 0x37, 0x3F, 0x13F, 0xFF, 0};
static const uint32_t mp3_layouts[] = {0x4, 0x3, 0};
static const int aac_rates[] = {7350,  8000,  11025, 12000, 16000, 22050, 24000,
                                32000, 44100, 48000, 64000, 88200, 96000, 0};
static const int mp3_rates[] = {8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000, 0};
static const int opus_rates[] = {8000, 12000, 16000, 24000, 48000, 0};

typedef struct codec {
    const char *name, *arguments;
    const int *rates; /* NULL for any up to `most_rate` */
    int most_rate;
    const uint32_t *layouts; /* NULL for any */
    int most_channels;       /* past its layouts, channels have no names */
    bool is_lossless;
} codec;

static const codec codecs[] = {
    [CODEC_AAC] = {.name = "AAC",
                   .arguments = "aac",
                   .rates = aac_rates,
                   .layouts = aac_layouts,
                   .most_channels = 8},
    [CODEC_ALAC] = {.name = "ALAC",
                    .arguments = "alac",
                    .most_rate = 384000,
                    .layouts = alac_layouts,
                    .most_channels = 8,
                    .is_lossless = true},
    [CODEC_FLAC] = {.name = "FLAC",
                    .arguments = "flac",
                    .most_rate = 655350,
                    .most_channels = 8,
                    .is_lossless = true},
    [CODEC_MP3] = {.name = "MP3",
                   .arguments = "libmp3lame -q:a 2",
                   .rates = mp3_rates,
                   .layouts = mp3_layouts,
                   .most_channels = 2},
    [CODEC_OPUS] = {.name = "Opus",
                    .arguments = "libopus",
                    .rates = opus_rates,
                    .layouts = xiph_layouts,
                    .most_channels = MOST_CONVERTED_CHANNELS},
    [CODEC_PCM] = {.name = "PCM",
                   .most_rate = 1000000,
                   .most_channels = MOST_CONVERTED_CHANNELS,
                   .is_lossless = true},
    [CODEC_VORBIS] = {.name = "Vorbis",
                      .arguments = "libvorbis -q:a 4",
                      .most_rate = 200000,
                      .layouts = xiph_layouts,
                      .most_channels = MOST_CONVERTED_CHANNELS},
};

/* A try of one codec. Its refusal goes to `why`. */
typedef struct attempt {
    const writer *feed;
    sound *audio;
    const char *container, *asked;
    bool is_live;
    const codec *coder;
    uint32_t layout; /* the speakers, as the codec has them; or 0 */
    failure why;
} attempt;

static bool check_rate(attempt *try) {
    const codec *coder = try->coder;
    const int rate = try->audio->rate;
    int nearest = rate < coder->most_rate ? rate : coder->most_rate;
    for (const int *own = coder->rates; own && *own && nearest < rate; own++)
        nearest = *own;
    if (nearest == rate) return true;
    failure_set(&try->why, FAILURE_USAGE, "%s cannot hold a rate of %d Hz, as %s takes",
                try->container, rate, coder->name);
    if (!coder->rates) failure_append(&try->why, " up to %d", coder->most_rate);
    for (const int *own = coder->rates; own && *own; own++)
        failure_append(&try->why, " %d", *own);
    failure_append(&try->why, "; write .wav");
    const stream_format *format = &try->feed->format;
    if ((format->audio_subtype || try->is_live) && format->stride == 1)
        failure_append(&try->why, ", or give %s %d", try->is_live ? "--rate" : "--resample",
                       nearest);
    return false;
}

/* A lone pair of surround speakers is called side or back as the format pleases. Renaming it must
 * not move it past another channel. */
static uint32_t with_surrounds_at_back(uint32_t speakers) {
    const bool has_only_sides = (speakers & (SIDE_PAIR | BACK_PAIR | BETWEEN_PAIRS)) == SIDE_PAIR;
    return has_only_sides ? speakers ^ SIDE_PAIR ^ BACK_PAIR : speakers;
}

static bool find_layout(attempt *try) {
    const sound *audio = try->audio;
    const codec *coder = try->coder;
    if (audio->channels > coder->most_channels)
        return refuse(&try->why, "%s holds up to %d channels, and not %d; write .wav",
                      try->container, coder->most_channels, audio->channels);
    try->layout = coder->layouts ? 0 : audio->speakers;
    if (!coder->layouts || audio->channels > MOST_NAMED_CHANNELS) return true;
    const bool takes_any = !audio->speakers || audio->channels <= 2;
    for (const uint32_t *own = coder->layouts; *own && !try->layout; own++)
        if (takes_any ? __builtin_popcount(*own) == audio->channels
                      : *own == with_surrounds_at_back(audio->speakers))
            try->layout = *own;
    return try->layout ||
           refuse(&try->why,
                  "%s cannot hold %d channels%s%s, as %s has no such layout; write .flac or .wav",
                  try->container, audio->channels, takes_any ? "" : " for the speakers ",
                  describe_speakers(audio->speakers).text, coder->name);
}

static bool choose_encoding(attempt *try) {
    if (!try->coder->is_lossless && try->asked)
        return refuse(&try->why, "'--encoding %s' means nothing for %s; leave it out", try->asked,
                      try->container);
    if (try->coder == &codecs[CODEC_PCM]) return true;
    if (try->coder->is_lossless)
        return sound_limit_to_24_bits(try->audio, try->asked) ||
               refuse(&try->why, "%s cannot hold '--encoding %s'; use pcm24, or write .wav",
                      try->container, try->asked);
    try->audio->encoding = audio_encoding_named("f32");
    try->audio->is_lossy = true;
    return true;
}

static bool try_codec(attempt *try, sound_codec id) {
    try->coder = &codecs[id];
    try->why = (failure){0};
    return check_rate(try) && find_layout(try) && choose_encoding(try);
}

static const char *sample_format(const audio_encoding *encoding) {
    static const char *const integers[] = {"u8", "s16le", "s24le", "s32le"};
    if (encoding->is_float) return encoding->bytes == 4 ? "f32le" : "f64le";
    return integers[encoding->bytes - 1];
}

static void add_arguments(const attempt *chosen, ffmpeg_command *command) {
    const sound *audio = chosen->audio;
    const char *samples = sample_format(audio->encoding);
    ffmpeg_add(command, "-f %s -ar %d -guess_layout_max 0", samples, audio->rate);
    if (chosen->layout) ffmpeg_add(command, "-channel_layout 0x%" PRIx32, chosen->layout);
    ffmpeg_add(command, "-ac %d -i pipe:0", audio->channels);
    if (chosen->coder->arguments)
        ffmpeg_add(command, "-c:a %s", chosen->coder->arguments);
    else
        ffmpeg_add(command, "-c:a pcm_%s", samples);
    /* Left to choose, ffmpeg mixes up the channels of 5.0 and 6.1. */
    if (chosen->coder == &codecs[CODEC_OPUS] && audio->channels > 2)
        ffmpeg_add(command, "-mapping_family %d", chosen->layout ? 1 : 255);
}

static bool write_samples(writer *feed, const frame_block *block) {
    return sound_write(feed, feed->state, block, sound_store_packed);
}

static bool finish_samples(writer *feed) {
    sound_report_losses(feed, feed->state);
    return true;
}

bool ffmpeg_feed_sound(writer *feed, const ffmpeg_container *kind, const writer_options *options,
                       ffmpeg_command *command) {
    sound *audio = feed->state = allocate(1, sizeof *audio, "writing", feed->sink.why);
    if (!audio || !sound_describe(audio, feed, options->encoding)) return false;
    attempt try = {.feed = feed,
                   .audio = audio,
                   .container = kind->name,
                   .asked = options->encoding,
                   .is_live = options->is_live};
    if (!try_codec(&try, kind->sound[0]) && !(kind->sound[1] && try_codec(&try, kind->sound[1])))
        return refuse(feed->sink.why, "%s", try.why.message);
    const bool is_bare_pcm = try.coder == &codecs[CODEC_PCM] && strcmp(kind->muxer, "avi") != 0;
    if (is_bare_pcm || !try.layout || (audio->channels <= 2 && try.layout != audio->speakers))
        sound_report_unnamed_speakers(feed, audio, kind->name);
    add_arguments(&try, command);
    feed->write = write_samples;
    feed->finish = finish_samples;
    return true;
}
