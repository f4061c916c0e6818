/* Light trails: each pixel shows the brightest that it has been in the last 30 frames.
 *
 *     ffmpeg -i in.mp4 -s 640x360 -f rawvideo -pix_fmt rgb24 - | video_trails 640 360 |
 *         ffplay -f rawvideo -pixel_format rgb24 -video_size 640x360 - */
#include <pulsepool/pulsepool.h>
#include <stdio.h>
#include <stdlib.h>

static bool filter_frames(pp_stream *stream, size_t frame_bytes) {
    unsigned char *frame = malloc(frame_bytes);
    bool fine = frame != NULL;
    size_t got = 0, produced;
    /* A clocked plan gives one frame for each frame, so it can work in place. */
    while (fine && (got = fread(frame, 1, frame_bytes, stdin)) == frame_bytes)
        fine = pp_stream_push(stream, frame, 1, frame, 1, &produced) == PP_OK &&
               fwrite(frame, frame_bytes, 1, stdout) == 1 && fflush(stdout) == 0;
    if (!fine || ferror(stdin))
        perror("video_trails");
    else if (got > 0)
        fputs("the input ends within a frame; are the width and height right?\n", stderr);
    free(frame);
    return fine && got == 0 && !ferror(stdin);
}

int main(int argc, char *argv[]) {
    if (argc != 3) {
        fputs("usage: video_trails WIDTH HEIGHT < rgb24 > rgb24\n", stderr);
        return 2;
    }
    const pp_input input = {.dtype = PP_U8,
                            .rank = 3,
                            .shape = {strtol(argv[2], NULL, 10), strtol(argv[1], NULL, 10), 3},
                            .pulse = 1};
    const pp_options options = {.clocked = true};
    pp_plan *plan;
    pp_stream *stream = NULL;
    pp_error error;
    if (pp_plan_parse("max k=30 pad=causal", &input, &options, &plan, &error) != PP_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    pp_status status = pp_stream_create(plan, &stream);
    if (status != PP_OK) fprintf(stderr, "%s\n", pp_status_message(status));
    bool done = status == PP_OK && filter_frames(stream, pp_plan_describe(plan)->input.frame_bytes);
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
    return done ? 0 : 1;
}
