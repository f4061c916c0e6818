#include "base/signals.h"
#include "base/words.h"
#include "chain_text.h"
#include "commands/commands.h"

#include <errno.h>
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
     .usage = "CHAIN INPUT [-o OUTPUT]",
     .flag = COMMAND_RUN,
     .least_operands = 2,
     .most_operands = 2,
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

static bool dispatch(const options *given, failure *why) {
    const command *chosen = find_command(given->operands[0], why);
    if (!chosen || !options_check_command(given, chosen->flag, chosen->name, why)) return false;
    const char *const *operands = given->operands + 1;
    int count = given->operand_count - 1;
    if (count < chosen->least_operands)
        return refuse(why, "%s is missing: pulsepool %s %s", count ? "the input" : "the chain",
                      chosen->name, chosen->usage);
    if (count > chosen->most_operands)
        return refuse(why, "'%s' is one word too many: pulsepool %s %s%s",
                      operands[chosen->most_operands], chosen->name, chosen->usage,
                      chosen->least_operands ? "\nPut the chain in quotes, as 'abs | max k=256'."
                                             : "");
    if (count == 2 && access(operands[0], F_OK) == 0 && access(operands[1], F_OK) != 0 &&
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
