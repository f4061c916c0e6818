#include "support/small_windows.h"

#include "support/suite.h"

enum { MOST_TAPS = 4, MOST_STRIDE = 5, MOST_DILATION = 3, MOST_LENGTH = 16 };

static void assert_for_each_padding(bool (*holds)(const pp_window *, int64_t), pp_window window) {
    for (window.before = 0; window.before < window.span; window.before++)
        for (window.after = 0; window.after < window.span; window.after++)
            for (int length = 0; length <= MOST_LENGTH; length++)
                if (!holds(&window, length))
                    ck_abort_msg("not so for k=%d s=%d d=%d pad=%d:%d%s on a length of %d",
                                 (int)window.kernel, (int)window.stride, (int)window.dilation,
                                 (int)window.before, (int)window.after, window.ceil ? " ceil" : "",
                                 length);
}

void assert_for_small_windows(bool (*holds)(const pp_window *window, int64_t length)) {
    for (int64_t taps = 1; taps <= MOST_TAPS; taps++)
        for (int64_t stride = 1; stride <= MOST_STRIDE; stride++)
            for (int64_t dilation = 1; dilation <= MOST_DILATION; dilation++)
                for (int ceil = 0; ceil < 2; ceil++)
                    assert_for_each_padding(holds, (pp_window){.kernel = taps,
                                                               .stride = stride,
                                                               .dilation = dilation,
                                                               .span = (taps - 1) * dilation + 1,
                                                               .ceil = ceil});
}

pp_taps count_taps(const pp_window *window, int64_t index, int64_t low, int64_t high) {
    pp_taps taps = {0};
    for (int64_t i = 0; i < window->kernel; i++) {
        int64_t position = last_tap(window, index) - i * window->dilation;
        if (position >= low && position < high) taps = (pp_taps){position, taps.count + 1};
    }
    return taps;
}

int64_t count_windows(const pp_window *window, int64_t length) {
    if (length == 0) return 0;
    int64_t count = 0, end = length + window->after;
    while (last_tap(window, count) < end)
        count++;
    if (!window->ceil) return count;
    if (last_tap(window, count - 1) < end - 1) count++;
    return count - (count > 0 && (count - 1) * window->stride - window->before >= length);
}
