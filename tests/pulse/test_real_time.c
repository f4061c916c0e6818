/* Real-time calls make no system call, and use little stack. This needs Linux, and a build that no
 * sanitizer or emulator stands behind. */
#include "pulse/rig.h"
#include "support/suite.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

typedef bool task(struct rig *rig);

enum { TASK_PASSED = 0, TASK_FAILED, CALLED_THE_SYSTEM, NO_FILTER };

static void exit_on_system_call(int number) {
    (void)number;
    _exit(CALLED_THE_SYSTEM);
}

/* From here on, this process may only exit. */
static bool forbid_system_calls(void) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
    };
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    return signal(SIGSYS, exit_on_system_call) != SIG_ERR &&
           prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

static int outcome_with_no_system(task *run, struct rig *rig) {
    pid_t child = fork();
    if (child == 0)
        _exit(!forbid_system_calls() ? NO_FILTER : run(rig) ? TASK_PASSED : TASK_FAILED);
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(WIFEXITED(status), "the task died of signal %d", WTERMSIG(status));
    ck_assert_msg(WEXITSTATUS(status) != NO_FILTER, "this system refuses a seccomp filter");
    return WEXITSTATUS(status);
}

static bool call_the_system(struct rig *rig) {
    (void)rig;
    return getppid() > 0;
}

START_TEST(a_system_call_would_be_caught) {
    ck_assert_int_eq(outcome_with_no_system(call_the_system, NULL), CALLED_THE_SYSTEM);
}
END_TEST

START_TEST(real_time_calls_make_no_system_call) {
    for (int i = 0; i < workload_count(); i++) {
        struct workload workload = workload_create(i);
        struct rig rig = rig_create(&workload);
        int outcome = outcome_with_no_system(rig_run, &rig);
        ck_assert_msg(outcome == TASK_PASSED, "%s in:\n%s",
                      outcome == TASK_FAILED ? "a failure" : "a system call", workload.chain);
        rig_free(&rig);
        workload_free(&workload);
    }
}
END_TEST

/* docs/c-api.md promises STATED_STACK_BYTES. */
enum { STATED_STACK_BYTES = 8192, THREAD_STACK_BYTES = 1 << 18, PAINT = 0xc5 };

static _Alignas(4096) unsigned char thread_stack[THREAD_STACK_BYTES];

struct probe {
    task *run;
    struct rig *rig;
    size_t stack_bytes; /* 0 if the task failed */
};

static void *probe_stack(void *argument) {
    struct probe *probe = argument;
    if (!probe->run(probe->rig)) return NULL;
    const unsigned char *deepest = thread_stack;
    while (*deepest == PAINT)
        deepest++;
    probe->stack_bytes = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)deepest;
    return NULL;
}

/* Runs the task on a painted stack, and looks for the deepest byte that changed. */
static size_t stack_bytes_of(task *run, struct rig *rig) {
    struct probe probe = {run, rig, 0};
    pthread_attr_t attributes;
    pthread_t thread;
    memset(thread_stack, PAINT, sizeof thread_stack);
    pthread_attr_init(&attributes);
    ck_assert_int_eq(pthread_attr_setstack(&attributes, thread_stack, sizeof thread_stack), 0);
    ck_assert_int_eq(pthread_create(&thread, &attributes, probe_stack, &probe), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    ck_assert_uint_gt(probe.stack_bytes, 0);
    return probe.stack_bytes;
}

static bool use_much_stack(struct rig *rig) {
    volatile bool bytes[STATED_STACK_BYTES];
    bytes[0] = !rig;
    return bytes[0];
}

START_TEST(a_deep_stack_would_be_seen) {
    ck_assert_uint_ge(stack_bytes_of(use_much_stack, NULL), STATED_STACK_BYTES);
}
END_TEST

START_TEST(real_time_calls_stay_within_the_stated_stack) {
    size_t most = 0;
    for (int i = 0; i < workload_count(); i++) {
        struct workload workload = workload_create(i);
        struct rig rig = rig_create(&workload);
        size_t bytes = stack_bytes_of(rig_run, &rig);
        ck_assert_msg(bytes < STATED_STACK_BYTES, "%zu bytes of stack in:\n%s", bytes,
                      workload.chain);
        most = bytes > most ? bytes : most;
        rig_free(&rig);
        workload_free(&workload);
    }
    printf("the deepest stack was %zu bytes\n", most);
    fflush(stdout);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("real time");
    TCase *tcase = tcase_create("real time");
    tcase_add_test(tcase, a_system_call_would_be_caught);
    tcase_add_test(tcase, real_time_calls_make_no_system_call);
    tcase_add_test(tcase, a_deep_stack_would_be_seen);
    tcase_add_test(tcase, real_time_calls_stay_within_the_stated_stack);
    suite_add_tcase(suite, tcase);
    return suite;
}
