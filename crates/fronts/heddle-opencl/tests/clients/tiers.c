// Quick and tuned code. The cases learn what the driver does from its log.

#include "client.h"

#include <glob.h>
#include <sys/mman.h>
#include <sys/wait.h>

enum { ITEMS = 4096, ROUNDS = 4000 };

static int log_file;
static unsigned data[ITEMS], launches;

static void connect_with_log(void) {
    log_file = memfd_create("log", 0);
    CHECK(dup2(log_file, 2) == 2 && !setenv("HEDDLE_LOG", "1", 1) && !unsetenv("HEDDLE_TIER"));
    // Other cases must not have earned anything for this one.
    CHECK(!setenv("HEDDLE_CACHE_MIB", "0", 1));
    connect_to_driver();
}

static int has_logged(const char *text) {
    static char all[1 << 24];
    ssize_t length = pread(log_file, all, sizeof all - 1, 0);
    CHECK(length >= 0 && length < sizeof all - 1);
    all[length] = 0;
    return strstr(all, text) != NULL;
}

static int is_tuning(void) {
    glob_t threads;
    int found = 0;
    CHECK(!glob("/proc/self/task/*/comm", 0, NULL, &threads));
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        char name[32] = "";
        FILE *file = fopen(threads.gl_pathv[i], "r");
        if (!file) continue;
        found |= fgets(name, sizeof name, file) && !strcmp(name, "heddle-tuner\n");
        fclose(file);
    }
    globfree(&threads);
    return found;
}

// A kernel that takes thousands of times as long to tune as a fork or an exit does.
static cl_kernel hard_to_tune(void) {
    char *source = malloc(ROUNDS * 64), *end = source;
    end += sprintf(end, "kernel void k(global uint *p) { uint x = p[get_global_id(0)];\n");
    for (int i = 0; i < ROUNDS; i++) end += sprintf(end, "x = (x ^ x >> 7) * %du + 1;\n", 2 * i + 3);
    sprintf(end, "p[get_global_id(0)] = x; }");
    cl_kernel kernel = kernel_of(source, "");
    pass(kernel, 0, data, sizeof data);
    return kernel;
}

static void run_and_count(cl_kernel kernel) {
    run(kernel, ITEMS, 64);
    launches++;
}

static void check_data(void) {
    unsigned x = 0;
    for (unsigned i = 0; i < launches * ROUNDS; i++) x = (x ^ x >> 7) * (2 * (i % ROUNDS) + 3) + 1;
    for (int i = 0; i < ITEMS; i++) EQUAL(data[i], x);
}

static void run_until_tuned(cl_kernel kernel) {
    while (!has_logged("in groups of 64, tuned")) run_and_count(kernel);
    check_data();
}

static void wait_for_success(pid_t child) {
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

CASE(a_kernel_starts_quick_and_ends_tuned_before_connecting) {
    connect_with_log();
    cl_kernel kernel = hard_to_tune();
    run_and_count(kernel);
    CHECK(has_logged("in groups of 64, quick\n"));
    run_until_tuned(kernel);
}

CASE(a_long_launch_switches_between_groups_before_connecting) {
    // Groups work hard until the host has seen the tuned code, and then the rest are brief.
    static volatile unsigned state[2];
    connect_with_log();
    cl_kernel kernel = kernel_of(
        "kernel void k(global volatile uint *state) {"
        "  if (state[0]) return;"
        "  uint x = get_group_id(0);"
        "  for (int i = 0; i < 1000000; i++) x = (x ^ x >> 7) * 3 + 1;"
        "  state[1] = x;"
        "}", "");
    pass(kernel, 0, (void *)state, sizeof state);
    OK(launch(kernel, 16 << 22, 16));
    OK(clFlush(queue));
    while (!has_logged("generate k, tuned") || is_tuning()) usleep(1000);
    state[0] = 1;
    OK(clFinish(queue));
    CHECK(has_logged("in groups of 16, quick then tuned"));
}

CASE(a_fork_does_not_wait_for_tuning_before_connecting) {
    connect_with_log();
    cl_kernel kernel = hard_to_tune();
    while (!is_tuning()) run_and_count(kernel);
    pid_t child = fork();
    if (!child) {
        log_file = memfd_create("log", 0);
        CHECK(dup2(log_file, 2) == 2);
        run_until_tuned(kernel);
        exit(0);
    }
    CHECK(!has_logged("generate k, tuned"));
    run_until_tuned(kernel);
    wait_for_success(child);
}

CASE(children_forked_all_through_a_tuning_can_build_before_connecting) {
    connect_with_log();
    cl_kernel kernel = hard_to_tune();
    while (!is_tuning()) run_and_count(kernel);
    while (is_tuning()) {
        pid_t child = fork();
        if (!child) {
            int count = 0;
            CHECK(!setenv("HEDDLE_TIER", "tuned", 1));
            cl_kernel fresh = kernel_of(COUNT, "");
            pass(fresh, 0, &count, sizeof count);
            run(fresh, 1, 1);
            exit(count != 1);
        }
        wait_for_success(child);
    }
}

CASE(an_exit_does_not_wait_for_tuning_before_connecting) {
    int shared_log = memfd_create("log", 0);
    // The later exits find the tuning at other points.
    for (int delay_ms = 0; delay_ms <= 900; delay_ms += 300) {
        pid_t child = fork();
        if (!child) {
            connect_with_log();
            CHECK(dup2(shared_log, 2) == 2);
            cl_kernel kernel = hard_to_tune();
            while (!is_tuning()) run_and_count(kernel);
            usleep(1000 * delay_ms);
            exit(0);
        }
        wait_for_success(child);
        log_file = shared_log;
        CHECK(has_logged("generate k, quick") && (delay_ms || !has_logged("generate k, tuned")));
    }
}

CASE(a_program_may_be_released_while_it_is_tuned_before_connecting) {
    connect_with_log();
    cl_kernel kernel = hard_to_tune();
    while (!is_tuning()) run_and_count(kernel);
    cl_program program = QUERY(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
    OK(clReleaseKernel(kernel));
    OK(clReleaseProgram(program));
    while (is_tuning()) usleep(1000);
    check_data();
}
