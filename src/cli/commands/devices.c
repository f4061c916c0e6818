/* `pulsepool devices`: what `live` can record from. */
#include "commands/commands.h"
#include "live/device.h"

bool devices_command(const options *given, const char *const operands[], failure *why) {
    (void)given, (void)operands;
    device card = {0};
    bool found = device_probe(&card, why);
    if (found) device_print_all(stdout);
    fflush(stdout);
    device_close(&card, why);
    return found;
}
