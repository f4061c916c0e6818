#include "routes.h"

#include "base/allocate.h"
#include "base/words.h"

#include <stdlib.h>

/* A part of a longer text. */
typedef struct span {
    const char *start;
    size_t bytes;
} span;

static span span_of(const char *text) {
    return (span){.start = text, .bytes = text ? strlen(text) : 0};
}

/* What {name} stands for. */
static span input_name(const char *path) {
    if (!path) return span_of(NULL);
    if (strcmp(path, "-") == 0) return span_of("stdin");
    const char *name = path_own_name(path), *dot = strrchr(name, '.');
    return dot && dot > name ? (span){.start = name, .bytes = (size_t)(dot - name)} : span_of(name);
}

/* With no name, the pattern stays as it is. */
static char *fill_in(const char *pattern, span name, failure *why) {
    const size_t mark_bytes = strlen(NAME_PLACEHOLDER), pattern_bytes = strlen(pattern);
    char *path =
        allocate(pattern_bytes + pattern_bytes / mark_bytes * name.bytes + 1, 1, "a path", why);
    for (char *end = path; path && *pattern;) {
        if (name.start && strncmp(pattern, NAME_PLACEHOLDER, mark_bytes) == 0) {
            end = (char *)memcpy(end, name.start, name.bytes) + name.bytes;
            pattern += mark_bytes;
        } else {
            *end++ = *pattern++;
        }
    }
    return path;
}

static bool make_route(route *made, span port, const char *pattern, span name, failure *why) {
    made->port = allocate(port.bytes + 1, 1, "a name", why);
    if (!made->port) return false;
    memcpy(made->port, port.start, port.bytes);
    if (!pattern) return true;
    made->is_named_by_input = strstr(pattern, NAME_PLACEHOLDER) != NULL;
    made->path = fill_in(pattern, name, why);
    return made->path != NULL;
}

static const assignment *find_port(const options *given, span port) {
    for (int i = 0; i < given->port_count; i++)
        if (assigns_to(&given->ports[i], port.start, port.bytes)) return &given->ports[i];
    return NULL;
}

static bool is_input(const routes *files, const assignment *port) {
    for (int i = 0; i < files->input_count; i++)
        if (assigns_to(port, files->inputs[i].port, strlen(files->inputs[i].port))) return true;
    return false;
}

static bool check_port_names(const options *given, failure *why) {
    static const char *const mains[][2] = {
        {"in", "the main input is the word after the chain"},
        {"out", "give the main output as -o FILE"},
        {"indices", "give the indices as --indices FILE"},
    };
    for (size_t i = 0; i < COUNT_OF(mains); i++) {
        const assignment *port = find_port(given, span_of(mains[i][0]));
        if (port) return refuse(why, "'--port %s' is no further port; %s", port->text, mains[i][1]);
    }
    for (const assignment *port = given->ports; port < given->ports + given->port_count; port++)
        if (find_port(given, (span){port->text, (size_t)port->name_bytes}) != port)
            return refuse(why, "'--port %s' is the second file for '%.*s'; give it one", port->text,
                          port->name_bytes, port->text);
    return true;
}

static bool route_inputs(routes *files, const options *given, const chain_text *chain,
                         const char *input, failure *why) {
    if (!make_route(&files->inputs[files->input_count++], span_of("in"), input, span_of(NULL), why))
        return false;
    for (span port;
         (port.start = pp_chain_input_name(chain->text, files->input_count - 1, &port.bytes));) {
        if (files->input_count == MAX_INPUTS)
            return refuse(
                why, "'input %.*s' is one too many: a chain has up to %d inputs, `in` included",
                (int)port.bytes, port.start, MAX_INPUTS);
        const assignment *file = find_port(given, port);
        if (!make_route(&files->inputs[files->input_count++], port, file ? file->value : NULL,
                        input_name(input), why))
            return false;
    }
    return true;
}

static bool add_output(routes *files, span port, const char *pattern, failure *why) {
    return make_route(&files->outputs[files->output_count++], port, pattern,
                      input_name(files->inputs[0].path), why);
}

/* Any name that is no input's is taken for an output's, which the planner then checks. */
static bool route_outputs(routes *files, const options *given, failure *why) {
    if (!add_output(files, span_of("out"), given->output ? given->output : "-", why) ||
        (given->indices && !add_output(files, span_of("indices"), given->indices, why)))
        return false;
    files->first_further_output = files->output_count;
    for (const assignment *port = given->ports; port < given->ports + given->port_count; port++) {
        if (is_input(files, port)) continue;
        if (files->output_count - files->first_further_output == PP_MAX_PORTS - 1)
            return refuse(why,
                          "'--port %s' is one too many: a chain has up to %d outputs, the main one "
                          "included",
                          port->text, PP_MAX_PORTS);
        if (!add_output(files, (span){port->text, (size_t)port->name_bytes}, port->value, why))
            return false;
    }
    return true;
}

bool routes_make(routes *files, const options *given, const chain_text *chain, const char *input,
                 failure *why) {
    *files = (routes){0};
    return check_port_names(given, why) && route_inputs(files, given, chain, input, why) &&
           route_outputs(files, given, why);
}

static void free_routes(route *list, int count) {
    for (int i = 0; i < count; i++) {
        free(list[i].port);
        free(list[i].path);
    }
}

void routes_close(routes *files) {
    free_routes(files->inputs, files->input_count);
    free_routes(files->outputs, files->output_count);
    *files = (routes){0};
}

bool routes_check_complete(const routes *files, failure *why) {
    for (int i = 1; i < files->input_count; i++) {
        const char *port = files->inputs[i].port;
        /* The planner refuses `input in`. */
        if (files->inputs[i].path || strcmp(port, "in") == 0) continue;
        failure_set(why, FAILURE_USAGE,
                    "the chain's input '%s' has no file; give it --port %s=FILE", port, port);
        for (int other = files->first_further_output; other < files->output_count; other++)
            failure_append(why, "\n'%s' is none of its inputs.", files->outputs[other].port);
        return false;
    }
    return true;
}
