// One step of heat flow in a box whose faces keep their temperature: a 3D range, seven points.
kernel void heat_3d(global const float *before, global float *after, int n) {
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    int at = (z * n + y) * n + x;
    float t = before[at];
    if (x > 0 && y > 0 && z > 0 && x < n - 1 && y < n - 1 && z < n - 1) {
        float around = before[at - 1] + before[at + 1] + before[at - n] + before[at + n] +
                       before[at - n * n] + before[at + n * n];
        t += 0.1f * (around - 6.0f * t);
    }
    after[at] = t;
}
