// The cosine transform of each 8x8 block of an image, by groups of 8x8.
kernel void dct_blocks(global const float *image, constant float *basis, global float *out,
                       uint width) {
    local float block[8][8], across[8][8];
    uint u = get_local_id(0), v = get_local_id(1);
    uint at = get_global_id(1) * width + get_global_id(0);
    block[v][u] = image[at];
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (uint k = 0; k < 8; k++)
        sum += block[v][k] * basis[k * 8 + u];
    across[v][u] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    sum = 0;
    for (uint k = 0; k < 8; k++)
        sum += basis[k * 8 + v] * across[k][u];
    out[at] = sum;
}
