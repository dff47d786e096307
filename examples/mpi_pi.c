// Integrates 4 / (1 + x^2) to find pi: MPI spreads the strips over processes, and OpenCL over
// the cores and vector lanes that each process is bound to.
//
//     mpicc examples/mpi_pi.c -lOpenCL -o mpi_pi
//     mpirun --oversubscribe -n 8 heddle exec -- ./mpi_pi

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <mpi.h>
#include <stdio.h>

enum { ITEMS = 1024, STRIPS = 1 << 22 };

static const char *source =
    "kernel void integrate(global double *sums, int rank, int ranks, int strips) {\n"
    "    int items = get_global_size(0);\n"
    "    double sum = 0;\n"
    "    for (int i = rank * items + get_global_id(0); i < strips; i += ranks * items) {\n"
    "        double x = (i + 0.5) / strips;\n"
    "        sum += 4 / (1 + x * x);\n"
    "    }\n"
    "    sums[get_global_id(0)] = sum / strips;\n"
    "}\n";

static void check(cl_int status, const char *step) {
    if (status == CL_SUCCESS) return;
    fprintf(stderr, "cannot %s: OpenCL error %d\n", step, status);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

static double integrate(cl_device_id device, int rank, int ranks) {
    cl_int status;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "create a context");
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
    check(status, "create a queue");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "create the program");
    check(clBuildProgram(program, 0, NULL, "", NULL, NULL), "build the program");
    cl_kernel kernel = clCreateKernel(program, "integrate", &status);
    check(status, "create the kernel");

    double sums[ITEMS], total = 0;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof sums, NULL, &status);
    check(status, "create a buffer");
    check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "pass the buffer");
    int numbers[] = {rank, ranks, STRIPS};
    for (int i = 0; i < 3; i++)
        check(clSetKernelArg(kernel, 1 + i, sizeof(int), &numbers[i]), "pass a number");
    size_t items = ITEMS;
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL), "launch");
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof sums, sums, 0, NULL, NULL), "read");
    for (int i = 0; i < ITEMS; i++) total += sums[i];

    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return total;
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    cl_platform_id platform;
    cl_device_id device;
    cl_uint threads;
    check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
    check(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof threads, &threads, NULL),
          "count the threads");

    double part = integrate(device, rank, ranks), pi;
    cl_uint all_threads;
    MPI_Reduce(&part, &pi, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    MPI_Reduce(&threads, &all_threads, 1, MPI_UNSIGNED, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("pi is %.10f, from %d ranks with %u threads\n", pi, ranks, all_threads);
    MPI_Finalize();
    return 0;
}
