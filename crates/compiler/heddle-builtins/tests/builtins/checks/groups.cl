// Each work-item brings `value` of its own id, and works out alone what the collective must give.

int value(int id) { return id * 37 % 23 - 11; }
bool takes_part(int id) { return id % 3 != 1; }

#define IDS                                                                                        \
  int id = get_local_linear_id(), lane = get_sub_group_local_id(), first = id - lane;              \
  int end = first + get_sub_group_size();                                                          \
  int size = get_local_size(0) * get_local_size(1) * get_local_size(2)
#define FOLD(from, to, condition, start, step)                                                     \
  ({ long r = start; for (int i = from; i < to; i++) if (condition) r = step; r; })
#define SUM(from, to, condition) FOLD(from, to, condition, 0, r + value(i))

TEST(queries) {
  IDS;
  CHECK(get_max_sub_group_size() == 16 && lane == id % 16 && get_sub_group_id() == id / 16);
  CHECK(end == min(first + 16, size) && get_num_sub_groups() == (size + 15) / 16);
  CHECK(get_global_linear_id() == id && get_work_dim() == 3 && get_local_size(V(3)) == 1);
}

TEST(whole_group) {
  IDS;
  CHECK(work_group_reduce_add(value(id)) == SUM(0, size, true));
  CHECK(work_group_reduce_max((float)value(id)) == 11 && work_group_reduce_min((uint)value(id)) == 0);
  CHECK(work_group_scan_inclusive_add((long)value(id)) == SUM(0, id + 1, true));
  CHECK(work_group_scan_exclusive_min(value(id + 1)) == FOLD(1, id + 1, true, INT_MAX, min((int)r, value(i))));
  int last = work_group_broadcast(id, get_local_size(0) - 1, get_local_size(1) - 1, get_local_size(2) - 1);
  CHECK(last == size - 1 && work_group_any(id == 40) && !work_group_all(id != 40));
}

TEST(whole_sub_group) {
  IDS;
  CHECK(sub_group_reduce_add((half)value(id)) == SUM(first, end, true));
  CHECK(sub_group_reduce_max((uchar)value(id)) == FOLD(first, end, true, 0, max((uchar)r, (uchar)value(i))));
  CHECK(sub_group_scan_exclusive_add((double)value(id)) == SUM(first, id, true));
  CHECK(sub_group_broadcast((short3)(id), 3).z == first + 3);
  CHECK(sub_group_any(lane == 2) && !sub_group_all(lane != 2));
  CHECK(sub_group_shuffle_xor(id, 1) == (id ^ 1) && sub_group_clustered_rotate(id, -1, 2) == (id ^ 1));
  int up = sub_group_shuffle_up(id, 2), turned = sub_group_rotate(id, 5);
  CHECK((lane < 2 || up == id - 2) && (end - first < 16 || turned == first + (lane + 5) % 16));
}

TEST(part_of_a_sub_group) {
  IDS;
  uint present = FOLD(first, end, takes_part(i), 0, r | 1 << (i - first));
  int cluster = id & ~3, leader = first + ctz(present);
  int before = SUM(first, id, takes_part(i)), near = SUM(cluster, min(cluster + 4, end), takes_part(i));
  if (!takes_part(id)) return;
  uint4 ballot = sub_group_ballot(1);
  int scanned = sub_group_non_uniform_scan_exclusive_add(value(id));
  int clustered = sub_group_clustered_reduce_add(value(id), 4);
  int united = sub_group_non_uniform_reduce_or(1 << lane), sent = sub_group_broadcast_first(id);
  int parity = sub_group_non_uniform_scan_inclusive_logical_xor(id + 1), elected = sub_group_elect();
  int same = sub_group_non_uniform_all_equal(first), different = sub_group_non_uniform_all_equal(id);
  CHECK(ballot.x == present && united == present && sub_group_inverse_ballot(ballot));
  CHECK(scanned == before && clustered == near && sent == leader && elected == (id == leader));
  CHECK(parity == sub_group_ballot_inclusive_scan(ballot) % 2 && same && !different);
  CHECK(sub_group_ballot_bit_count((uint4)(-1)) == 16 && sub_group_ballot_find_msb((uint4)(-1)) == 15);
  CHECK(get_sub_group_gt_mask().x == (1 << 16) - (2 << lane));
}
