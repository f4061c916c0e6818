/* A plan on standard output, for people or for programs. */
#ifndef CLI_PLAN_REPORT_H
#define CLI_PLAN_REPORT_H

#include "engine.h"

void print_plan_table(const engine *work);
void print_plan_json(const engine *work);

#endif
