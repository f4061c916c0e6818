/* Frames in a random layout, in guarded memory, as a host might hand them over. */
#ifndef TESTS_ORACLE_HOST_BUFFER_H
#define TESTS_ORACLE_HOST_BUFFER_H

#include "oracle/chain.h"
#include "oracle/guarded.h"

/* Starts as all zeros, and can be arranged any number of times. */
typedef struct host_buffer {
    guarded memory;
    wire_form form;
    pp_layout layout;
    unsigned char *first;
    ptrdiff_t strides[PP_MAX_AXES]; /* in every layout */
    void **planes;
} host_buffer;

void host_arrange(host_buffer *buffer, const wire_form *form, int64_t frames, pp_layout layout,
                  struct dice *dice);
void host_free(host_buffer *buffer);

pp_in_buffer host_as_input(const host_buffer *buffer);
pp_out_buffer host_as_output(const host_buffer *buffer);

/* Fills every frame from dense ones. */
void host_write(host_buffer *buffer, const unsigned char *dense);

/* Moves the first frames out, and says whether all else, in and around the buffer, is as it was
 * when arranged. */
bool host_take(host_buffer *buffer, int64_t frames, unsigned char *dense);

#endif
