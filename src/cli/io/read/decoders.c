/* The one rule of who decodes what, by an input's first bytes:
 *
 *   .npy, Y4M, raw frames         our own readers
 *   uncompressed sound, ADPCM...  libsndfile
 *   FLAC, Vorbis, Opus            Xiph's libraries, which libsndfile brings. Through libsndfile or
 *                                 ffmpeg they lose frames, or the signs of a cut.
 *   all else, and all that those  ffmpeg
 *   decline
 */
#include "base/words.h"
#include "io/npy_header.h"
#include "io/read/pcm_reader.h"
#include "io/y4m_header.h"

#include <string.h>

enum { SIGNATURE_BYTES = 12 };

/* Only what has already come is looked at: a first frame may be shorter than a signature. Only
 * those are listed that are too long for raw frames to start with by chance. */
static bool has_header(source *bytes) {
    static const char *const signatures[] = {
        NPY_MAGIC,     Y4M_MAGIC, "RIFF????WAVE", "RIFF????AVI ", "RF64????WAVE", "BW64????WAVE",
        "FORM????AIF", "riff",    "caff",         ".snd",         "fLaC",         "OggS",
        "ID3\2",       "ID3\3",   "ID3\4",        "????ftyp",     MATROSKA_MAGIC};
    const unsigned char *head;
    const size_t count = source_peek(bytes, 1, &head);
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        const char *signature = signatures[i];
        size_t at = 0;
        while (signature[at] && at < count &&
               (signature[at] == '?' || head[at] == (unsigned char)signature[at]))
            at++;
        if (!signature[at]) return true;
    }
    /* An MP3 without tags has no such mark. */
    return word_is_among(path_extension(bytes->path), "mp3");
}

/* For a file with no signature that we know, whose name says that it is no sound or video. */
static bool check_name(source *bytes) {
    const char *extension = path_extension(bytes->path);
    if (word_is_among(extension, RAW_EXTENSIONS))
        return refuse(
            bytes->why,
            "%s holds raw frames; describe them, as in --dtype i16 --shape 2 --rate 48000",
            bytes->name);
    const unsigned char *head;
    if (source_peek(bytes, 1, &head) == 0)
        return fail(bytes->why, "%s is empty: it has not even a header", bytes->name);
    if (word_is_among(extension, "npy y4m"))
        return fail(bytes->why, "%s is damaged, or misnamed: it does not start as a .%s file does",
                    bytes->name, extension);
    if (word_is_among(extension, "npz"))
        return fail(bytes->why, "%s is an archive of arrays; save one of them with numpy.save",
                    bytes->name);
    if (word_is_among(extension, "csv tsv txt json"))
        return fail(bytes->why,
                    "%s is text, which pulsepool does not read; load its numbers, as with "
                    "numpy.loadtxt, and save them as a .npy with numpy.save",
                    bytes->name);
    return true;
}

/* libsndfile would take these for its own. It also passes over tags, which are nearly always an
 * MP3's. */
static bool starts_as_mpeg(source *bytes) {
    return source_holds(bytes, 0, "\xFF") || source_holds(bytes, 0, "ID3");
}

/* False without a failure if it is left to ffmpeg. */
static bool open_sound(reader *in) {
    source *bytes = &in->source;
    pcm_layout layout;
    if (wav_header_peek(bytes, &layout)) return pcm_reader_open(in, &layout);
    if (source_holds(bytes, 0, "fLaC")) return flac_reader_open(in);
    if (source_holds(bytes, 0, "OggS")) return ogg_reader_open(in);
    return !starts_as_mpeg(bytes) && sndfile_reader_open(in);
}

static bool open_by_content(reader *in, const reader_options *options) {
    source *bytes = &in->source;
    const unsigned char *head;
    source_peek(bytes, SIGNATURE_BYTES, &head);
    if (source_holds(bytes, 0, NPY_MAGIC)) return npy_reader_open(in, options);
    if (source_holds(bytes, 0, Y4M_MAGIC)) return y4m_reader_open(in, options);
    if ((!has_header(bytes) || source_peek(bytes, 1, &head) == 0) && !check_name(bytes))
        return false;
    if (open_sound(in)) return true;
    if (bytes->why->kind != FAILURE_NONE) return false;
    reader_close_format(in);
    source_seek(bytes, 0);
    return ffmpeg_reader_open(in);
}

bool open_decoder(reader *in, const reader_options *options) {
    if (options->dtype && !has_header(&in->source)) return raw_reader_open(in, options);
    if (!options->dtype || options->is_for_another) return open_by_content(in, options);
    return refuse(in->source.why,
                  "--dtype is for raw frames, but %s has a header that describes it; leave out "
                  "--dtype and --shape",
                  in->source.name);
}
