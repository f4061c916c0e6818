/* A plan on standard output, for people or for programs. */
#ifndef CLI_PLAN_REPORT_H
#define CLI_PLAN_REPORT_H

#include "planning.h"

void print_plan_table(const chain_plan *work);
void print_plan_json(const chain_plan *work);

#endif
