// The CRC-32 of each record, from a table that the group first builds in local memory.
kernel void crc_records(global const uint *records, global uint *sums, int words) {
    local uint table[256];
    for (uint i = get_local_id(0); i < 256; i += get_local_size(0)) {
        uint entry = i;
        for (int bit = 0; bit < 8; bit++)
            entry = entry & 1 ? 0xedb88320 ^ entry >> 1 : entry >> 1;
        table[i] = entry;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    global const uint *record = records + get_global_id(0) * words;
    uint crc = ~0u;
    for (int w = 0; w < words; w++) {
        crc ^= record[w];
        for (int byte = 0; byte < 4; byte++)
            crc = table[crc & 255] ^ crc >> 8;
    }
    sums[get_global_id(0)] = ~crc;
}
