// Turns an image about its centre, with the group size left to the driver.
kernel void rotate_bilinear(global const float *image, global float *turned, int n, float angle) {
    int x = get_global_id(0), y = get_global_id(1);
    float c = cos(angle), s = sin(angle), middle = n / 2;
    float2 from = (float2)(c * (x - middle) + s * (y - middle), c * (y - middle) - s * (x - middle));
    from = clamp(from + middle, 0.0f, n - 2.0f);
    int2 corner = convert_int2(from);
    float2 part = from - convert_float2(corner);
    global const float *top = image + corner.y * n + corner.x;
    turned[y * n + x] = mix(mix(top[0], top[1], part.x), mix(top[n], top[n + 1], part.x), part.y);
}
