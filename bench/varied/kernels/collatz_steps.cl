// The steps that each number takes to reach one: 64-bit integers and very uneven trip counts.
kernel void collatz_steps(global ushort *steps) {
    ulong n = get_global_id(0) + 1;
    ushort taken = 0;
    while (n != 1) {
        n = n % 2 ? 3 * n + 1 : n / 2;
        taken++;
    }
    steps[get_global_id(0)] = taken;
}
