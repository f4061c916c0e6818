/* The main of every test program. Check's own variables apply: CK_RUN_CASE picks a case, and
 * CK_FORK=no suits a debugger. */
#include "support/suite.h"

#include <stdbool.h>
#include <stdlib.h>

int main(void) {
#ifndef _WIN32 /* where Check neither forks nor has a limit */
    /* Check's limit of 4 seconds a test would fail under an emulator or on a busy machine. */
    setenv("CK_DEFAULT_TIMEOUT", "0", 0);
#endif
    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
