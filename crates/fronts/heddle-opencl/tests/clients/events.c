// Queues, events, callbacks and profiling.

#include "client.h"

#include <semaphore.h>

static cl_int status_of(cl_event event) {
    return QUERY(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

CASE(a_user_event_holds_up_an_ordered_queue) {
    int value = 0;
    cl_event gate = CREATE(clCreateUserEvent, context), write;
    OK(clEnqueueWaitForEvents(queue, 1, &gate));
    OK(clEnqueueWriteBuffer(queue, wrap(&value, 4), CL_FALSE, 0, 4, &(int){7}, 0, NULL, &write));
    EQUAL(status_of(gate), CL_SUBMITTED);
    EQUAL(status_of(write), CL_QUEUED);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EQUAL(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
    OK(clWaitForEvents(1, &write));
    EQUAL(value, 7);
    EQUAL(QUERY(cl_uint, clGetEventInfo, write, CL_EVENT_REFERENCE_COUNT), 1);
}

CASE(a_failed_event_stops_the_commands_that_wait_for_it) {
    int value = 0, seven = 7;
    cl_mem buffer = wrap(&value, 4);
    cl_event gate = CREATE(clCreateUserEvent, context), write;
    OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 4, &seven, 1, &gate, &write));
    OK(clSetUserEventStatus(gate, -42));
    EQUAL(clWaitForEvents(1, &write), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EQUAL(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, &seven, 1, &gate, NULL), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    CHECK(status_of(gate) == -42 && status_of(write) < 0 && value == 0);
}

CASE(bad_wait_lists_are_refused) {
    cl_context other = CREATE(clCreateContextFromType, NULL, CL_DEVICE_TYPE_DEFAULT, NULL, NULL);
    cl_event foreign = CREATE(clCreateUserEvent, other), none = NULL;
    EQUAL(clEnqueueMarkerWithWaitList(queue, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);
    EQUAL(clEnqueueMarkerWithWaitList(queue, 1, &none, NULL), CL_INVALID_EVENT_WAIT_LIST);
    EQUAL(clEnqueueMarkerWithWaitList(queue, 1, &foreign, NULL), CL_INVALID_CONTEXT);
}

CASE(commands_pass_each_other_out_of_order) {
    cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    queue = CREATE(clCreateCommandQueueWithProperties, context, device, properties);
    char data[] = "..";
    cl_mem buffer = wrap(data, 2);
    cl_event gate = CREATE(clCreateUserEvent, context);
    OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 1, "a", 1, &gate, NULL));
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 1, 1, "b", NO_EVENTS));
    OK(clEnqueueBarrierWithWaitList(queue, NO_EVENTS));
    OK(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 1, 1, NO_EVENTS));
    EQUAL(strcmp(data, ".b"), 0);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    EQUAL(strcmp(data, "aa"), 0);
}

static sem_t called;

static void open_gate(cl_event event, cl_int status, void *gate) {
    EQUAL(status, CL_COMPLETE);
    EQUAL(QUERY(cl_uint, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE), CL_COMMAND_MARKER);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    sem_post(&called);
}

CASE(a_callback_may_use_the_api_and_its_released_event) {
    cl_event first = CREATE(clCreateUserEvent, context), second = CREATE(clCreateUserEvent, context), marker;
    sem_init(&called, 0, 0);
    OK(clEnqueueMarkerWithWaitList(queue, 1, &first, &marker));
    OK(clEnqueueMarkerWithWaitList(queue, 1, &second, NULL));
    OK(clSetEventCallback(marker, CL_COMPLETE, open_gate, second));
    OK(clReleaseEvent(marker));
    OK(clSetUserEventStatus(first, CL_COMPLETE));
    OK(clFinish(queue));
    sem_wait(&called);
}

CASE(profiling_times_lie_on_the_hosts_clock) {
    cl_event untimed, timed;
    cl_ulong time, after;
    OK(clEnqueueMarker(queue, &untimed));
    EQUAL(clGetEventProfilingInfo(untimed, CL_PROFILING_COMMAND_END, 8, &time, NULL), CL_PROFILING_INFO_NOT_AVAILABLE);
    OK(clSetCommandQueueProperty(queue, CL_QUEUE_PROFILING_ENABLE, CL_TRUE, NULL));
    cl_mem buffer = CREATE(clCreateBuffer, context, 0, 1 << 20, NULL);
    OK(clGetHostTimer(device, &time));
    OK(clEnqueueFillBuffer(queue, buffer, "x", 1, 0, 1 << 20, 0, NULL, &timed));
    OK(clFinish(queue));
    OK(clGetHostTimer(device, &after));
    for (cl_uint stage = CL_PROFILING_COMMAND_QUEUED; stage <= CL_PROFILING_COMMAND_COMPLETE; stage++) {
        cl_ulong next = QUERY(cl_ulong, clGetEventProfilingInfo, timed, stage);
        CHECK(time <= next && next <= after);
        time = next;
    }
}

struct native_arguments { int amount; int *place; };

static void add(void *arguments) {
    struct native_arguments *given = arguments;
    *given->place += given->amount;
}

CASE(a_native_kernel_gets_its_buffers_addresses) {
    int value = 1;
    cl_mem buffer = wrap(&value, 4);
    struct native_arguments arguments = {2, (int *)buffer};
    const void *place = &arguments.place;
    OK(clEnqueueNativeKernel(queue, add, &arguments, sizeof arguments, 1, &buffer, &place, NO_EVENTS));
    OK(clFinish(queue));
    EQUAL(value, 3);
}
