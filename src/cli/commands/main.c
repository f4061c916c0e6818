#include "base/signals.h"
#include "base/words.h"
#include "chain_text.h"
#include "command_line.h"
#include "commands/commands.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

typedef struct command {
    const char *name, *usage;
    command_flag flag;
    int least_operands, most_operands;
    bool (*run)(const options *given, const char *const operands[], failure *why);
} command;

static const command commands[] = {
    {.name = "run",
     .usage = "CHAIN INPUT... [-o OUTPUT]",
     .flag = COMMAND_RUN,
     .least_operands = 2,
     .most_operands = INT_MAX,
     .run = run_command},
    {.name = "plan",
     .usage = "CHAIN [INPUT | --dtype T --shape A,B]",
     .flag = COMMAND_PLAN,
     .least_operands = 1,
     .most_operands = 2,
     .run = plan_command},
    {.name = "live",
     .usage = "CHAIN [--device D] [--view] [-o OUTPUT]",
     .flag = COMMAND_LIVE,
     .least_operands = 1,
     .most_operands = 1,
     .run = live_command},
    {.name = "recipes",
     .usage = "[NAME]",
     .flag = COMMAND_RECIPES,
     .least_operands = 0,
     .most_operands = 1,
     .run = recipes_command},
    {.name = "devices",
     .usage = "",
     .flag = COMMAND_DEVICES,
     .least_operands = 0,
     .most_operands = 0,
     .run = devices_command},
};

static const command *find_command(const char *name, failure *why) {
    for (size_t i = 0; name && i < COUNT_OF(commands); i++)
        if (strcmp(name, commands[i].name) == 0) return &commands[i];
    if (name)
        failure_set(why, FAILURE_USAGE, "unknown command '%s'; use one of", name);
    else
        failure_set(why, FAILURE_USAGE, "a command is missing; use one of");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        failure_append(why, "\n  pulsepool %s %s", commands[i].name, commands[i].usage);
    failure_append(why, "\n  pulsepool --help");
    return NULL;
}

/* Such as k=3 or s=0.5s, which the shell splits from a chain that has no quotes. */
static bool is_option_of_stage(const char *word) {
    const size_t name_bytes = strspn(word, "abcdefghijklmnopqrstuvwxyz_");
    return name_bytes > 0 && word[name_bytes] == '=' && !strchr(word, '/') &&
           !isalpha((unsigned char)*path_extension(word)) && access(word, F_OK) != 0;
}

static bool dispatch(const options *given, failure *why) {
    const command *chosen = find_command(given->operands[0], why);
    if (!chosen || !options_check_command(given, chosen->flag, chosen->name, why)) return false;
    const char *const *operands = given->operands + 1;
    int count = given->operand_count - 1;
    if (count < chosen->least_operands)
        return refuse(why, "%s is missing: pulsepool %s %s", count ? "the input" : "the chain",
                      chosen->name, chosen->usage);
    const bool lacks_quotes =
        chosen->least_operands && count > 2 && is_option_of_stage(operands[1]);
    const int most = lacks_quotes ? 1 : chosen->most_operands;
    if (count > most)
        return refuse(why, "'%s' is one word too many: pulsepool %s %s%s", operands[most],
                      chosen->name, chosen->usage,
                      chosen->least_operands ? "\nPut the chain in quotes, as 'abs | max k=256'."
                                             : "");
    if (count >= 2 && access(operands[0], F_OK) == 0 && access(operands[count - 1], F_OK) != 0 &&
        *path_extension(operands[0])) {
        failure_set(why, FAILURE_USAGE,
                    "'%s' is a file, but the chain comes first: pulsepool %s %s", operands[0],
                    chosen->name, chosen->usage);
        chain_suggest_file(operands[0], why);
        return false;
    }
    return chosen->run(given, operands, why);
}

static void obey(const options *given, failure *why) {
    if (given->help || (given->operand_count > 0 && strcmp(given->operands[0], "help") == 0))
        print_help(stdout);
    else if (given->version)
        printf("pulsepool %s\n", pp_version());
    else
        dispatch(given, why);
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE)
        failure_set(why, FAILURE_OTHER, "cannot write standard output: %s", strerror(errno));
}

int main(int argc, char *argv[]) {
    options given;
    failure why = {0};
    signals_install();
    if (options_parse(&given, argc - 1, argv + 1, &why)) obey(&given, &why);
    int status = failure_report(&why);
    signals_resume_interrupt();
    return status;
}
