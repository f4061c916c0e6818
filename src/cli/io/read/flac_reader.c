/* FLAC through libFLAC, which libsndfile would use too. Asked directly, it tells where each block
 * ends, and so whether the stream ends with the last of them. */
#include "base/allocate.h"
#include "io/read/packet_frames.h"
#include "io/read/reader.h"
#include "io/read/trailer.h"
#include "io/speakers.h"

#include <FLAC/stream_decoder.h>
#include <math.h>
#include <sndfile.h>
#include <stdlib.h>
#include <strings.h>

typedef struct flac_reader {
    reader *in;
    FLAC__StreamDecoder *decoder;
    FLAC__StreamMetadata_StreamInfo info;
    size_t lent_bytes; /* that the decoder has seen; the source stays at the start of a block */
    bool is_damaged;
    packet_frames block;
} flac_reader;

static FLAC__StreamDecoderReadStatus lend_bytes(const FLAC__StreamDecoder *decoder,
                                                FLAC__byte bytes[], size_t *count, void *user) {
    (void)decoder;
    flac_reader *flac = user;
    if (flac->is_damaged || flac->lent_bytes > MOST_HEAD_BYTES)
        return FLAC__STREAM_DECODER_READ_STATUS_ABORT;
    const unsigned char *ahead;
    const size_t ready =
        source_peek(&flac->in->source, flac->lent_bytes + 1, &ahead) - flac->lent_bytes;
    if (ready < *count) *count = ready;
    memcpy(bytes, ahead + flac->lent_bytes, *count);
    flac->lent_bytes += *count;
    return ready ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                 : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
}

static FLAC__StreamDecoderTellStatus tell_lent(const FLAC__StreamDecoder *decoder,
                                               FLAC__uint64 *offset, void *user) {
    (void)decoder;
    *offset = ((const flac_reader *)user)->lent_bytes;
    return FLAC__STREAM_DECODER_TELL_STATUS_OK;
}

static FLAC__StreamDecoderWriteStatus take_block(const FLAC__StreamDecoder *decoder,
                                                 const FLAC__Frame *block,
                                                 const FLAC__int32 *const channels[], void *user) {
    (void)decoder;
    flac_reader *flac = user;
    const size_t count = flac->info.channels, frames = block->header.blocksize;
    if (flac->is_damaged || block->header.channels != count || frames > FLAC__MAX_BLOCK_SIZE)
        return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    const float scale = ldexpf(1, 1 - (int)block->header.bits_per_sample);
    for (size_t channel = 0; channel < count; channel++)
        for (size_t i = 0; i < frames; i++)
            flac->block.samples[i * count + channel] = (float)channels[channel][i] * scale;
    flac->block.end = frames;
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

static void take_metadata(const FLAC__StreamDecoder *decoder, const FLAC__StreamMetadata *block,
                          void *user) {
    static const char key[] = "WAVEFORMATEXTENSIBLE_CHANNEL_MASK=";
    (void)decoder;
    flac_reader *flac = user;
    if (flac->block.samples) return;
    if (block->type == FLAC__METADATA_TYPE_STREAMINFO) {
        flac->info = block->data.stream_info;
        const int bits = (int)flac->info.bits_per_sample, channels = (int)flac->info.channels;
        const int subtype = bits <= 8    ? SF_FORMAT_PCM_S8
                            : bits <= 16 ? SF_FORMAT_PCM_16
                            : bits <= 24 ? SF_FORMAT_PCM_24
                                         : SF_FORMAT_PCM_32;
        flac->in->format =
            format_of_sound(flac->info.sample_rate, channels, subtype, flac_speakers(channels));
        return;
    }
    for (uint32_t i = 0; i < block->data.vorbis_comment.num_comments; i++) {
        const char *text = (const char *)block->data.vorbis_comment.comments[i].entry;
        if (text && strncasecmp(text, key, strlen(key)) == 0)
            flac->in->format.speakers = speakers_checked(
                (uint32_t)strtoul(text + strlen(key), NULL, 16), (int)flac->info.channels);
    }
}

static void note_damage(const FLAC__StreamDecoder *decoder, FLAC__StreamDecoderErrorStatus status,
                        void *user) {
    (void)decoder;
    (void)status;
    ((flac_reader *)user)->is_damaged = true;
}

static bool consume_decoded(flac_reader *flac) {
    FLAC__uint64 used;
    if (!FLAC__stream_decoder_get_decode_position(flac->decoder, &used) || used > flac->lent_bytes)
        return false;
    flac->lent_bytes -= source_read(&flac->in->source, NULL, (size_t)used);
    return true;
}

static void fail_damaged(reader *in) {
    if (in->source.why->kind != FAILURE_NONE) return;
    reader_fail_truncated(in, in->frames_read, in->promised_frames);
    failure_append(in->source.why, ", or it is damaged there");
}

/* After all that was promised, other bytes can hold no sound unless they are FLAC. */
static void check_end(reader *in) {
    const bool is_short = in->frames_read < in->promised_frames;
    const trailer_kind rest =
        is_short ? TRAILER_UNEXPLAINED : trailer_read(&in->source, CHUNKS_NONE);
    if (rest == TRAILER_ANOTHER_FILE)
        reader_fail_overlong(in, true);
    else if (is_short || (rest == TRAILER_UNEXPLAINED && in->promised_frames == UNKNOWN_LENGTH))
        fail_damaged(in);
}

static void decode_block(reader *in) {
    flac_reader *flac = in->state;
    flac->in = in;
    flac->block.first = flac->block.end = 0;
    const unsigned char *head;
    const size_t count = source_peek(&in->source, 2, &head);
    if (count == 0 || head[0] != 0xFF || (count > 1 && (head[1] & 0xFE) != 0xF8))
        check_end(in);
    else if (!FLAC__stream_decoder_process_single(flac->decoder) || flac->block.end == 0 ||
             !consume_decoded(flac)) {
        flac->block.end = 0;
        fail_damaged(in);
    }
}

static size_t read_flac(reader *in, unsigned char *const planes[], size_t room) {
    flac_reader *flac = in->state;
    if (flac->block.first == flac->block.end) decode_block(in);
    const int64_t left = in->promised_frames - in->frames_read;
    if (in->promised_frames != UNKNOWN_LENGTH && left < (int64_t)room) room = (size_t)left;
    if (room == 0 && flac->block.first < flac->block.end) reader_fail_overlong(in, false);
    return take_packet_frames(&flac->block, flac->info.channels, planes[0], room);
}

static void close_flac(reader *in) {
    flac_reader *flac = in->state;
    if (flac->decoder) FLAC__stream_decoder_delete(flac->decoder);
    free(flac->block.samples);
}

bool flac_reader_open(reader *in) {
    failure *why = in->source.why;
    flac_reader *flac = in->state = allocate(1, sizeof *flac, "reading", why);
    if (!flac) return false;
    in->read = read_flac;
    in->close = close_flac;
    in->is_worth_waiting_for = true;
    *flac = (flac_reader){.in = in, .decoder = FLAC__stream_decoder_new()};
    if (!flac->decoder ||
        !FLAC__stream_decoder_set_metadata_respond(flac->decoder,
                                                   FLAC__METADATA_TYPE_VORBIS_COMMENT) ||
        FLAC__stream_decoder_init_stream(flac->decoder, lend_bytes, NULL, tell_lent, NULL, NULL,
                                         take_block, take_metadata, note_damage,
                                         flac) != FLAC__STREAM_DECODER_INIT_STATUS_OK)
        return fail(why, "out of memory for reading %s", in->source.name);
    if (!FLAC__stream_decoder_process_until_end_of_metadata(flac->decoder) || flac->is_damaged ||
        flac->info.sample_rate == 0 || !consume_decoded(flac))
        return fail(why, "%s is truncated or damaged within its header", in->source.name);
    if (flac->info.total_samples)
        in->format.length = in->promised_frames = (int64_t)flac->info.total_samples;
    flac->block.samples = allocate(FLAC__MAX_BLOCK_SIZE, frame_bytes(&in->format), "reading", why);
    return flac->block.samples != NULL;
}
