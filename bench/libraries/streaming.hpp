// Streams a library that pools whole tensors, in each way that its best user might.
#ifndef BENCH_STREAMING_HPP
#define BENCH_STREAMING_HPP

#include "pulsepool/pulsepool.h"

extern "C" {
#include "core/contender.h"
#include "core/support.h"
}

#include <functional>
#include <string>
#include <vector>

// A pool over a dense tensor [batch][axes...][channels].
struct Shape {
    pp_dtype dtype;
    pp_pool_op op;
    size_t batch;
    std::vector<job_axis> axes;
    size_t channels;

    bool is_max() const {
        return op == PP_POOL_MAX;
    }
    bool is_float() const {
        return dtype == PP_F32;
    } // otherwise u8
    size_t in_bytes() const;
    size_t out_bytes() const;
    // Whether it has one axis, which its windows cover end to end: then it is a plain reduction.
    bool is_reduction() const;
};

using Kernel = std::function<void(const void *in, void *out)>;

// One of a library's calls.
struct Operator {
    const char *name;
    bool (*applies)(const Shape &);
    Kernel (*prepare)(const Shape &); // empty if the library turns it down
};

enum { MOST_OPERATORS = 4, STREAMING_WAYS = 3 * 6 * MOST_OPERATORS * MOST_OPERATORS };

// `way` picks a layout, an order of passes, and the operators for time and for the frame.
bool create_streamed(const std::vector<Operator> &operators, const job *j, int way,
                     contender *made);

#endif
