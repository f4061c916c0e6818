/** Spectra of f32 streams, as librosa defines them. A library built without PULSEPOOL_SPECTRAL has
 *  these functions too, and they fail the builder with PP_ERROR_UNSUPPORTED. */
#ifndef PULSEPOOL_SPECTRAL_H
#define PULSEPOOL_SPECTRAL_H

#include "pulsepool/builder.h"

enum { PP_MAX_SPECTRAL_SIZE = 1048576 /**< an stft's n, and a mel's bands */ };

/** The taper over an stft's frames. Each is periodic. */
typedef enum pp_stft_window { PP_STFT_HANN = 0, PP_STFT_HAMMING, PP_STFT_RECT } pp_stft_window;

/** Counts are in frames of the source. */
typedef struct pp_stft {
    int64_t n;   /**< the transform's size */
    int64_t win; /**< the taper's length, up to `n`, in whose middle it lies; 0 means `n` */
    int64_t hop; /**< from one spectrum to the next; 0 means win / 4, and at least 1 */
    pp_stft_window window;
    double power; /**< of each bin's magnitude; 0 means 2 */
    bool center;  /**< pad each end of the stream with n / 2 zeros */
    uint64_t reserved[4];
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
    uint64_t reserved[4];
} pp_mel;

/** Turns the bins on the first frame axis into bands. `source` is an stft, or comes from one
 *  through stages that keep that axis. The plan's input needs a rate. */
PP_API const pp_wire *pp_add_mel(pp_builder *builder, const pp_wire *source, const pp_mel *mel);

#endif
