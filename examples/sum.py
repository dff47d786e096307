"""Sums an array with pyopencl. Run it as: heddle exec -- python3 examples/sum.py"""

import numpy as np
import pyopencl as cl

SOURCE = """
kernel void group_sums(global const long *values, global long *sums, local long *partial) {
    int id = get_local_id(0);
    partial[id] = values[get_global_id(0)];
    for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < step) partial[id] += partial[id + step];
    }
    if (id == 0) sums[get_group_id(0)] = partial[0];
}
"""
GROUP_SIZE = 256


def main() -> None:
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    kernel = cl.Kernel(cl.Program(context, SOURCE).build(), "group_sums")

    values = np.arange(1 << 20, dtype=np.int64)
    sums = np.empty(values.size // GROUP_SIZE, np.int64)
    values_buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
    sums_buffer = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, sums.nbytes)
    partial = cl.LocalMemory(GROUP_SIZE * values.itemsize)
    kernel(queue, values.shape, (GROUP_SIZE,), values_buffer, sums_buffer, partial)
    cl.enqueue_copy(queue, sums, sums_buffer)
    print(f"{context.devices[0].platform.name}: the sum is {sums.sum()}")


if __name__ == "__main__":
    main()
