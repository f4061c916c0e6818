/** Spectra of f32 streams, as librosa and Kaldi define them. A library built without
 *  PULSEPOOL_SPECTRAL has these functions too, and they fail the builder with
 *  PP_ERROR_UNSUPPORTED. */
#ifndef PULSEPOOL_SPECTRAL_H
#define PULSEPOOL_SPECTRAL_H

#include "pulsepool/builder.h"

enum { PP_MAX_SPECTRAL_SIZE = 1048576 /**< an stft's n, and a mel's bands */ };
enum { PP_MAX_DCT_WEIGHTS = 16777216 /**< a dct's terms times the cells on its axis */ };

/** The taper over an stft's frames. The first three are periodic. */
typedef enum pp_stft_window {
    PP_STFT_HANN = 0,
    PP_STFT_HAMMING,
    PP_STFT_RECT,
    PP_STFT_POVEY /**< Kaldi's: the symmetric Hann window to the power 0.85 */
} pp_stft_window;

/** Where the taper lies among the `n` samples. */
typedef enum pp_stft_align {
    PP_STFT_ALIGN_MIDDLE = 0,
    /** Zeros fill the rest, so a spectrum waits for only `win` samples. Not with `center`. */
    PP_STFT_ALIGN_START
} pp_stft_align;

/** Counts are in frames of the source. */
typedef struct pp_stft {
    int64_t n;   /**< the transform's size */
    int64_t win; /**< the taper's length, up to `n`; 0 means `n` */
    int64_t hop; /**< from one spectrum to the next; 0 means win / 4, and at least 1 */
    pp_stft_window window;
    double power; /**< of each bin's magnitude; 0 means 2 */
    bool center;  /**< pad each end of the stream with n / 2 zeros */
    /** Under the taper, x[i] becomes x[i] - `preemph` x[i - 1], with x[0] before itself. */
    double preemph;
    pp_stft_align align;
    bool detrend; /**< before that, subtract the mean of those samples */
    uint64_t reserved[2];
} pp_stft;

/** A scalar frame becomes {n / 2 + 1}, and one of {channels} becomes {n / 2 + 1, channels}. */
PP_API const pp_wire *pp_add_stft(pp_builder *builder, const pp_wire *source, const pp_stft *stft);

typedef enum pp_mel_norm {
    PP_MEL_NORM_SLANEY = 0, /**< each band's triangle has an area of 1, over hertz */
    PP_MEL_NORM_NONE        /**< each has a height of 1 */
} pp_mel_norm;

typedef struct pp_mel {
    int64_t bands; /**< 0 means 128 */
    double fmin;   /**< in hertz, where the first band starts */
    double fmax;   /**< where the last one ends; 0 means half the rate at the stft's source */
    pp_mel_norm norm;
    bool htk; /**< space the bands on HTK's mel scale, not Slaney's */
    union {
        /** Kaldi's triangles, which are straight on HTK's scale, not in hertz. They have a height
         *  of 1 whatever `norm` is. Not with `htk`. */
        bool kaldi;
        uint64_t kaldi_width; /**< keeps it out of the padding after `htk` */
    };
    uint64_t reserved[3];
} pp_mel;

/** Turns the bins on the first frame axis into bands. `source` is an stft, or comes from one
 *  through stages that keep that axis. The plan's input needs a rate. */
PP_API const pp_wire *pp_add_mel(pp_builder *builder, const pp_wire *source, const pp_mel *mel);

/** The first `n` terms of the orthonormal DCT-II along the frame's first axis, on f32 or f64; 0
 *  means all. With a `lifter` L that is not 0, term m is times 1 + L / 2 sin(pi m / L). */
PP_API const pp_wire *pp_add_dct(pp_builder *builder, const pp_wire *source, int64_t n,
                                 double lifter);

#endif
