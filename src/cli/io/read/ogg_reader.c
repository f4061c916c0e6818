/* Ogg through libogg: Vorbis and Opus as frames, one stream after another, and all else as pages
 * for ffmpeg, which would not notice a missing page. */
#include "base/allocate.h"
#include "io/read/ogg_codec.h"
#include "io/read/reader.h"
#include "io/speakers.h"
#include "io/system.h"

#include <inttypes.h>
#include <sndfile.h>
#include <stdlib.h>

enum { PAGE_HEADER_BYTES = 27, FEED_BYTES = 1 << 14, MOST_STREAMS = 64 };

typedef struct ogg_reader {
    ogg_sync_state pages;
    ogg_stream_state packets;
    ogg_codec codec;
    packet_frames frames;
    bool has_ended;   /* the last page so far ends its stream */
    int64_t end;      /* that page's granule position; or -1 */
    bool has_decoded; /* in this stream */
    bool has_gaps;
} ogg_reader;

static bool next_page(source *bytes, ogg_sync_state *pages, ogg_page *page) {
    for (int status; (status = ogg_sync_pageout(pages, page)) != 1;) {
        if (status < 0) continue;
        const size_t count = source_items_ready(bytes, 1, FEED_BYTES);
        char *room = ogg_sync_buffer(pages, (long)count);
        const size_t got = room ? source_read(bytes, room, count) : 0;
        if (got == 0) return false;
        ogg_sync_wrote(pages, (long)got);
    }
    return true;
}

static bool take_page(reader *in) {
    ogg_reader *ogg = in->state;
    ogg_page page;
    if (!next_page(&in->source, &ogg->pages, &page)) return false;
    if (ogg_page_bos(&page)) {
        ogg->has_gaps |= ogg->has_decoded && !ogg->has_ended;
        ogg->has_decoded = false;
        ogg_codec_close(&ogg->codec);
        ogg->codec.rate = (int)in->format.input_rate.numerator;
        ogg_stream_reset_serialno(&ogg->packets, ogg_page_serialno(&page));
    }
    ogg->has_gaps |= ogg_stream_pagein(&ogg->packets, &page) != 0;
    ogg->has_ended = ogg_page_eos(&page);
    ogg->end = ogg->has_ended ? ogg_page_granulepos(&page) : -1;
    return true;
}

static bool next_packet(reader *in, ogg_packet *packet) {
    ogg_reader *ogg = in->state;
    for (int status; (status = ogg_stream_packetout(&ogg->packets, packet)) != 1;) {
        /* A recording of a broadcast starts with the headers, and then wherever that has come. */
        if (status < 0) ogg->has_gaps |= ogg->has_decoded;
        if (status == 0 && !take_page(in)) return false;
    }
    return true;
}

static bool take_later_header(reader *in, ogg_packet *packet) {
    ogg_codec *codec = &((ogg_reader *)in->state)->codec;
    if (ogg_codec_take_header(codec, packet) &&
        (!codec->is_ready || (codec->rate == in->format.input_rate.numerator &&
                              codec->channels == in->format.planes[0].shape[0])))
        return true;
    return fail(in->source.why,
                "%s holds several streams, and the one after %" PRId64 " frames is damaged, or of "
                "another codec, rate or number of channels; give them as separate inputs",
                in->source.name, in->frames_read);
}

static void check_end(reader *in) {
    const ogg_reader *ogg = in->state;
    if (!ogg->has_ended || !ogg->codec.is_ready)
        reader_fail_truncated(in, in->frames_read, UNKNOWN_LENGTH);
    else if (ogg->has_gaps)
        failure_set(in->source.why, FAILURE_OTHER,
                    "%s is damaged: read %" PRId64 " frames, with gaps", in->source.name,
                    in->frames_read);
}

static size_t read_ogg(reader *in, unsigned char *const planes[], size_t room) {
    ogg_reader *ogg = in->state;
    while (ogg->frames.first == ogg->frames.end) {
        ogg_packet packet;
        if (!next_packet(in, &packet)) {
            check_end(in);
            return 0;
        }
        if (ogg->codec.is_ready) {
            ogg->has_gaps |= !ogg_codec_decode(&ogg->codec, &packet, ogg->end, &ogg->frames);
            ogg->has_decoded = true;
        } else if (!take_later_header(in, &packet)) {
            return 0;
        }
    }
    return take_packet_frames(&ogg->frames, (size_t)ogg->codec.channels, planes[0], room);
}

static void close_ogg(reader *in) {
    ogg_reader *ogg = in->state;
    ogg_codec_close(&ogg->codec);
    ogg_stream_clear(&ogg->packets);
    ogg_sync_clear(&ogg->pages);
    free(ogg->frames.samples);
}

/* The first page holds one short packet that names the codec. If there are other tracks, the second
 * page starts one of them. */
static bool is_lone_vorbis_or_opus(source *bytes) {
    enum { PACKET = PAGE_HEADER_BYTES + 1, FLAGS = 5, STARTS_STREAM = 2 };
    if (!source_holds(bytes, PACKET, "\1vorbis") && !source_holds(bytes, PACKET, "OpusHead"))
        return false;
    const unsigned char *head;
    source_peek(bytes, 0, &head);
    const size_t flags = PACKET + (size_t)head[PAGE_HEADER_BYTES] + FLAGS;
    return source_peek(bytes, flags + 1, &head) <= flags || !(head[flags] & STARTS_STREAM);
}

bool ogg_reader_open(reader *in) {
    if (!is_lone_vorbis_or_opus(&in->source)) return false;
    failure *why = in->source.why;
    ogg_reader *ogg = in->state = allocate(1, sizeof *ogg, "reading", why);
    if (!ogg) return false;
    in->read = read_ogg;
    in->close = close_ogg;
    in->is_worth_waiting_for = true;
    in->format = (stream_format){0};
    ogg_sync_init(&ogg->pages);
    if (ogg_stream_init(&ogg->packets, 0) != 0)
        return fail(why, "out of memory for reading %s", in->source.name);
    const ogg_codec *codec = &ogg->codec;
    for (ogg_packet packet; !codec->is_ready;)
        if (!next_packet(in, &packet) || !ogg_codec_take_header(&ogg->codec, &packet))
            return fail(why, "%s is truncated or damaged within its header", in->source.name);
    in->format = format_of_sound(codec->rate, codec->channels,
                                 codec->opus ? SF_FORMAT_OPUS : SF_FORMAT_VORBIS,
                                 codec->has_speakers ? vorbis_speakers(codec->channels) : 0);
    ogg->frames.samples =
        allocate(OGG_MOST_PACKET_FRAMES, frame_bytes(&in->format), "reading", why);
    return ogg->frames.samples != NULL;
}

/* Within a stream, pages are numbered in turn. One that fails its checksum is never seen. */
typedef struct page_order {
    int serials[MOST_STREAMS];
    long next_numbers[MOST_STREAMS];
    bool has_frames[MOST_STREAMS];
    int count;
} page_order;

/* A recording of a broadcast skips pages between its headers and its first frames. */
static bool follows_a_gap(page_order *order, const ogg_page *page) {
    int at = 0;
    while (at < order->count && order->serials[at] != ogg_page_serialno(page))
        at++;
    if (at == MOST_STREAMS) return false;
    if (at == order->count) order->serials[order->count++] = ogg_page_serialno(page);
    if (ogg_page_bos(page)) order->has_frames[at] = false;
    const bool is_gap = order->has_frames[at] && order->next_numbers[at] != ogg_page_pageno(page);
    order->next_numbers[at] = ogg_page_pageno(page) + 1;
    order->has_frames[at] |= ogg_page_granulepos(page) > 0;
    return is_gap;
}

void ogg_feed_pages(reader *in, int descriptor) {
    ogg_sync_state pages;
    ogg_sync_init(&pages);
    page_order order = {0};
    bool has_ended = false, has_gaps = false, is_wanted = true;
    for (ogg_page page; is_wanted && next_page(&in->source, &pages, &page);) {
        has_ended = ogg_page_eos(&page);
        has_gaps |= follows_a_gap(&order, &page);
        is_wanted = write_fully(descriptor, page.header, (size_t)page.header_len) &&
                    write_fully(descriptor, page.body, (size_t)page.body_len);
    }
    ogg_sync_clear(&pages);
    if (is_wanted && !has_ended)
        failure_set(in->source.why, FAILURE_OTHER, "%s is truncated: its last page is missing",
                    in->source.name);
    else if (has_gaps)
        failure_set(in->source.why, FAILURE_OTHER, "%s is damaged: some of its pages are lost",
                    in->source.name);
}
