// What a host process may do, and must not suffer, with the driver inside it.

#include "client.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fenv.h>
#include <limits.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

// Enough work-items for the workers to take part.
enum { MANY = 1 << 18 };

static int *counting(cl_kernel *kernel) {
    int *counts = calloc(MANY, sizeof *counts);
    *kernel = kernel_of(COUNT, "");
    pass(*kernel, 0, counts, MANY * sizeof *counts);
    return counts;
}

static void check_all(const int *counts, int expected) {
    for (int i = 0; i < MANY; i++) EQUAL(counts[i], expected);
}

static void count_twice(void) {
    cl_kernel kernel;
    int *counts = counting(&kernel);
    OK(launch(kernel, MANY, 64));
    run(kernel, MANY, 64);
    check_all(counts, 2);
}

// A number from a file under /proc, after its label.
static long status_number(const char *path, const char *label) {
    char text[8192] = {0};
    FILE *file = fopen(path, "r");
    CHECK(file && fread(text, 1, sizeof text - 1, file) && strstr(text, label));
    fclose(file);
    return atol(strstr(text, label) + strlen(label));
}

CASE(both_sides_of_a_fork_finish_the_work_in_flight_and_go_on) {
    cl_kernel kernel;
    int *counts = counting(&kernel), status;
    for (int i = 0; i < 100; i++) OK(launch(kernel, MANY, 64));
    pid_t child = fork();
    run(kernel, MANY, 64);
    check_all(counts, 101);
    cl_kernel fresh = kernel_of("kernel void k(global int *p) { p[get_global_id(0)] *= 2; }", child ? "-DPARENT" : "");
    pass(fresh, 0, counts, MANY * sizeof *counts);
    run(fresh, MANY, 0);
    check_all(counts, 202);
    if (!child) exit(0);
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static _Atomic int callback_stage;

static void slow_callback(void *unused) {
    callback_stage = 1;
    usleep(100000);
    callback_stage = 2;
}

CASE(a_fork_waits_for_a_running_callback) {
    int status;
    OK(clEnqueueNativeKernel(queue, slow_callback, NULL, 0, 0, NULL, NULL, NO_EVENTS));
    while (!callback_stage) sched_yield();
    pid_t child = fork();
    EQUAL(callback_stage, 2);
    OK(clEnqueueNativeKernel(queue, slow_callback, NULL, 0, 0, NULL, NULL, NO_EVENTS));
    OK(clFinish(queue));
    if (!child) exit(0);
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void *build_and_launch(void *unused) {
    count_twice();
    return NULL;
}

CASE(many_threads_with_small_stacks_build_and_launch_at_once) {
    pthread_t threads[8];
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 256 << 10);
    for (int i = 0; i < 8; i++) EQUAL(pthread_create(&threads[i], &small, build_and_launch, NULL), 0);
    for (int i = 0; i < 8; i++) pthread_join(threads[i], NULL);
}

CASE(a_million_launches_leave_memory_flat) {
    int launches = 1000000;
    cl_kernel kernel;
    int *counts = counting(&kernel);
    size_t before = 0;
    for (int i = 0; i < launches; i++) {
        cl_event event;
        OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, SIZES(i % 500 ? 64 : MANY), SIZES(64), 0, NULL, &event));
        if (i % 100 == 99) OK(clWaitForEvents(1, &event));
        OK(clReleaseEvent(event));
        if (i == 999) before = mallinfo2().uordblks;
    }
    OK(clFinish(queue));
    EQUAL(counts[0], launches);
    CHECK(mallinfo2().uordblks < before + (256 << 10));
}

// The times that the driver's workers have been on a CPU, or -1 while one of them is.
static long worker_turns(void) {
    long turns = 0;
    DIR *tasks = opendir("/proc/self/task");
    for (struct dirent *task; turns >= 0 && (task = readdir(tasks));) {
        char path[300], name[32], state;
        snprintf(path, sizeof path, "/proc/self/task/%s/stat", task->d_name);
        FILE *file = fopen(path, "r");
        if (!file) continue;
        int is_worker = fscanf(file, "%*d (heddle-%31[0-9]) %c", name, &state) == 2;
        fclose(file);
        if (is_worker) turns = state == 'S' ? turns + status_number(strcat(path, "us"), "\nvoluntary_ctxt_switches:") : -1;
    }
    closedir(tasks);
    return turns;
}

CASE(idle_workers_sleep) {
    count_twice();
    for (long turns = 0; turns <= 0 || turns != worker_turns(); usleep(100000)) turns = worker_turns();
}

CASE(one_cpu_gives_one_unit_before_connecting) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    EQUAL(sched_setaffinity(0, sizeof one, &one), 0);
    connect_to_driver();
    EQUAL(QUERY(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
    count_twice();
}

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && !fclose(file));
}

// The quota is a mock of both kinds of cgroup, in namespaces that only this process sees.
CASE(a_quota_of_one_cpu_gives_one_unit_before_connecting) {
    char user[32], group[32];
    snprintf(user, sizeof user, "0 %d 1", getuid());
    snprintf(group, sizeof group, "0 %d 1", getgid());
    if (unshare(CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWCGROUP)) SKIP("this system allows no user namespaces");
    write_file("/proc/self/uid_map", user);
    write_file("/proc/self/setgroups", "deny");
    write_file("/proc/self/gid_map", group);
    EQUAL(mount("mock", "/sys/fs/cgroup", "tmpfs", 0, NULL), 0);
    EQUAL(chdir("/sys/fs/cgroup") || mkdir("cpu", 0700), 0);
    write_file("cgroup.controllers", "cpu");
    write_file("cpu.max", "100000 100000");
    write_file("cpu/cpu.cfs_quota_us", "100000");
    write_file("cpu/cpu.cfs_period_us", "100000");
    connect_to_driver();
    EQUAL(QUERY(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
    count_twice();
}

// Uses an LLVM of the host's, whose symbols the driver can see, before and after a build.
static void count_beside(const char *library) {
    void *llvm = dlopen(library, RTLD_NOW | RTLD_GLOBAL);
    CHECK(llvm);
    void *(*create)(const char *) = dlsym(llvm, "LLVMModuleCreateWithName");
    char *(*print)(void *) = dlsym(llvm, "LLVMPrintModuleToString");
    void *module = create("hosts_own");
    connect_to_driver();
    count_twice();
    CHECK(strstr(print(module), "hosts_own"));
}

CASE(an_older_llvm_does_no_harm_before_connecting) {
    count_beside("libLLVM-14.so.1");
}

CASE(the_same_llvm_does_no_harm_before_connecting) {
    count_beside("libLLVM.so.22.1");
}

CASE(exit_with_work_in_flight_is_clean) {
    cl_kernel kernel;
    counting(&kernel);
    for (int i = 0; i < 5000; i++) OK(launch(kernel, MANY, 64));
    OK(clReleaseKernel(kernel));
}

CASE(an_exit_handler_may_still_launch_before_connecting) {
    atexit(count_twice);
    connect_to_driver();
    count_twice();
}

// No other case has these two kernels, so LLVM runs both before the exit and during it.
static void build_a_new_kernel(void) {
    int value = 0;
    cl_kernel kernel = kernel_of("kernel void k(global int *p) { *p = 7531; }", "");
    pass(kernel, 0, &value, sizeof value);
    run(kernel, 1, 1);
    EQUAL(value, 7531);
}

CASE(an_exit_handler_older_than_the_driver_may_still_build_before_connecting) {
    atexit(build_a_new_kernel);
    connect_to_driver();
    OK(launch(kernel_of("kernel void k() { (void)1357; }", ""), 1, 1));
}

static void ignore(int signal) {}

CASE(signal_handlers_stay_the_hosts_before_connecting) {
    struct sigaction before[NSIG], after;
    signal(SIGSEGV, ignore);
    signal(SIGINT, ignore);
    for (int i = 1; i < 32; i++) sigaction(i, NULL, &before[i]);
    connect_to_driver();
    count_twice();
    for (int i = 1; i < 32; i++) {
        sigaction(i, NULL, &after);
        EQUAL(after.sa_handler, before[i].sa_handler);
    }
    // A signal that the host blocks stays pending: no worker takes it.
    sigset_t set;
    int taken;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    kill(getpid(), SIGUSR1);
    CHECK(sigwait(&set, &taken) == 0 && taken == SIGUSR1);
}

CASE(kernels_round_to_nearest_and_leave_the_hosts_mode) {
    float data[2] = {1, 1e-10f};
    cl_kernel kernel = kernel_of("kernel void k(global float *p) { p[0] += p[1]; p[1] /= p[0] - 1; }", "");
    pass(kernel, 0, data, sizeof data);
    fesetround(FE_UPWARD);
    int traps = feenableexcept(FE_DIVBYZERO) < 0 ? 0 : FE_DIVBYZERO;
    // Arm's CPUs need not be able to trap, and few are.
#ifndef __aarch64__
    EQUAL(traps, FE_DIVBYZERO);
#endif
    run(kernel, 1, 1);
    CHECK(data[0] == 1 && data[1] > 1e38f);
    CHECK(fegetround() == FE_UPWARD && fegetexcept() == traps && !fetestexcept(FE_DIVBYZERO));
}

CASE(integer_division_does_not_trap) {
    int data[3][2] = {{1, 0}, {INT_MIN, -1}, {7, 2}};
    cl_kernel kernel = kernel_of("kernel void k(global int2 *p) { p += get_global_id(0); *p = (int2)(p->x / p->y, p->x % p->y); }", "-cl-std=CL3.0");
    pass(kernel, 0, data, sizeof data);
    run(kernel, 3, 0);
    CHECK(data[2][0] == 3 && data[2][1] == 1);
}

CASE(a_megabyte_of_private_memory_in_a_group_of_256_works) {
    int data[256];
    for (int i = 0; i < 256; i++) data[i] = 1000 * i;
    cl_kernel kernel = kernel_of(
        "kernel void k(global int *p) { int big[1 << 18], i = get_global_id(0); big[p[i]] = i; big[p[i] + 1] = 5;"
        "  barrier(CLK_GLOBAL_MEM_FENCE); p[i] = big[p[i]] + big[p[i] + 1]; }", "");
    pass(kernel, 0, data, sizeof data);
    run(kernel, 256, 256);
    for (int i = 0; i < 256; i++) EQUAL(data[i], i + 5);
}

CASE(a_barrier_that_only_some_reach_does_not_hang) {
    int data[65] = {0};
    cl_kernel kernel = kernel_of(
        "kernel void k(global int *p) { int i = get_global_id(0);"
        "  for (int n = 0; n < i % 5; n++) barrier(CLK_GLOBAL_MEM_FENCE);"
        "  if (i & 1) barrier(CLK_GLOBAL_MEM_FENCE); p[i] = 1; }", "");
    pass(kernel, 0, data, 64 * sizeof *data);
    run(kernel, 64, 64);
    EQUAL(data[64], 0);
}

CASE(past_a_limit_comes_an_error_even_under_a_memory_cap) {
    int data[4096] = {0};
    cl_kernel local = kernel_of("kernel void k(local int *p) { p[0] = 1; }", "");
    cl_kernel private = kernel_of("kernel void k(global int *p) { int big[1 << 26]; big[p[0]] = 1; barrier(CLK_GLOBAL_MEM_FENCE); p[0] = big[p[1]]; }", "");
    rlim_t cap = (status_number("/proc/self/status", "VmSize:") << 10) + (1L << 30);
    EQUAL(setrlimit(RLIMIT_AS, &(struct rlimit){cap, cap}), 0);

    OK(clSetKernelArg(local, 0, QUERY(cl_ulong, clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE) + 1, NULL));
    EQUAL(launch(local, 1, 1), CL_OUT_OF_RESOURCES);
    CHECK(strstr(reason, "local memory"));
    pass(private, 0, data, sizeof data);
    EQUAL(launch(private, 4096, 4096), CL_OUT_OF_RESOURCES);
    CHECK(strstr(reason, "limit"));
    if (getenv("QEMU_CPU")) SKIP("qemu ignores a cap on memory");
    cl_int code = REFUSED(clCreateBuffer, context, 0, 3L << 29, NULL);
    CHECK(code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_INVALID_BUFFER_SIZE);
}
