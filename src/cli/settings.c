#include "settings.h"

static bool sets(const setting *given, const char *name) {
    return assigns_to(&given->typed, name, strlen(name));
}

static bool check_setting(const setting *given, const pp_plan *plan, failure *why) {
    const char *text = given->typed.text;
    const int count = pp_plan_describe(plan)->param_count;
    for (int param = 0; param < count; param++) {
        pp_param_info declared;
        pp_plan_describe_param(plan, param, &declared);
        if (!sets(given, declared.name)) continue;
        return !given->is_duration || declared.is_duration ||
               refuse(why,
                      "'--set %s' is a duration, but the chain has `param %s=%.15g`, which is "
                      "none; give a plain number",
                      text, declared.name, declared.initial);
    }
    failure_set(why, FAILURE_USAGE, "'--set %s' names no param of the chain; ", text);
    if (count == 0) failure_append(why, "declare it first, as `param %s;`", text);
    for (int param = 0; param < count; param++)
        failure_append(why, "%s%s", param ? ", " : "it has ", pp_plan_param(plan, param, NULL));
    return false;
}

bool settings_check(const options *given, const pp_plan *plan, failure *why) {
    for (int i = 0; i < given->setting_count; i++)
        if (!check_setting(&given->settings[i], plan, why)) return false;
    return true;
}

double settings_value(const options *given, const pp_plan *plan, int param) {
    double value;
    const char *name = pp_plan_param(plan, param, &value);
    for (int i = 0; i < given->setting_count; i++)
        if (sets(&given->settings[i], name)) value = given->settings[i].value;
    return value;
}
