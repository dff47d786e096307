// The intrinsics of NVVM IR's specification, and one of each family of LLVM's own.
#pragma once

#include "harness.h"

#ifdef __aarch64__
using Half = __fp16;
#else
using Half = _Float16;
#endif

inline void among_lanes() {
  Table t;
  auto shuffle = [](const char *mode, const char *rest, const char *member) {
    return string("{i32, i1} @llvm.nvvm.shfl.sync.i32(i32 -1, i32 ") + mode + ", i32 %lane, " + rest + "), " + member;
  };
  t.all("i32", shuffle("0", "i32 5, i32 31", "0"), 5);
  t.each("i32", shuffle("1", "i32 2, i32 0", "0"), [](int l) { return l < 2 ? l : l - 2; });
  t.each("i1", shuffle("2", "i32 2, i32 31", "1"), [](int l) { return l < 30; });
  t.each("i32", shuffle("3", "i32 1, i32 31", "0"), [](int l) { return l ^ 1; });
  t.each("i1", "{i32, i1} @llvm.nvvm.shfl.sync.up.i32p(i32 -1, i32 %lane, i32 1, i32 0), 1", [](int l) { return l > 0; });
  t.all("float", "@llvm.nvvm.shfl.idx.f32(float %real, i32 3, i32 31)", 3);
  t.all("i1", "{i32, i1} @llvm.nvvm.vote.sync(i32 -1, i32 0, i1 %low), 1", 0);
  t.all("i1", "{i32, i1} @llvm.nvvm.vote.sync(i32 -1, i32 1, i1 %low), 1", 1);
  t.all("i1", "{i32, i1} @llvm.nvvm.vote.sync(i32 -1, i32 2, i1 false), 1", 1);
  t.all("i32", "{i32, i1} @llvm.nvvm.vote.sync(i32 -1, i32 3, i1 %low), 0", 7);
  t.all("i32", "@llvm.nvvm.vote.ballot.sync(i32 -1, i1 %low)", 7);
  t.all("i1", "@llvm.nvvm.vote.any(i1 %low)", 1);
  t.each("i32", "@llvm.nvvm.match.any.sync.i32(i32 -1, i32 %lane)", [](int l) { return int(1u << l); });
  t.all("i32", "{i32, i1} @llvm.nvvm.match.all.sync.i64(i32 -1, i64 4), 0", -1);
  t.all("i1", "{i32, i1} @llvm.nvvm.match.all.sync.i32(i32 -1, i32 %lane), 1", 0);
  t.all("i32", "@llvm.nvvm.redux.sync.umax(i32 %lane, i32 -1)", 31);
  t.all("i32", "@llvm.nvvm.barrier0.popc(i32 %lane)", 31);
  t.all("i32", "@llvm.nvvm.activemask()", -1);
  t.all("i32", "@llvm.nvvm.read.ptx.sreg.warpsize()", 32);
  t.each("i32", "@llvm.nvvm.read.ptx.sreg.lanemask.lt()", [](int l) { return int((1u << l) - 1); });
  t.check("%low = icmp ult i32 %lane, 3\n%real = uitofp i32 %lane to float\n"
          "call void @llvm.nvvm.bar.warp.sync(i32 -1)\ncall void @llvm.nvvm.membar(i32 2)\n"
          "call void @llvm.nvvm.nanosleep(i32 1)\n");
}

inline void on_memory() {
  Table t;
  t.all("i32", "@llvm.nvvm.atomic.load.inc.32.p0i32(ptr %own, i32 5)", 4);
  t.all("i32", "@llvm.nvvm.atomic.load.inc.32.p0i32(ptr %own, i32 5)", 5);
  t.all("i32", "@llvm.nvvm.atomic.load.dec.32.p0i32(ptr %own, i32 9)", 0);
  t.all("i32", "@llvm.nvvm.atomic.cas.gen.i.cta.i32.p0(ptr %own, i32 9, i32 1065353216)", 9);
  t.all("float", "@llvm.nvvm.atomic.load.add.f32.p0f32(ptr %own, float 1.0)", 1);
  t.all("float", "@llvm.nvvm.atomic.add.gen.f.sys.f32.p0(ptr %own, float 1.0)", 2);
  t.all("i1", "@llvm.nvvm.isspacep.shared(ptr %own)", 1);
  t.all("i32", "@llvm.nvvm.ldu.global.i.i32.p1(ptr addrspace(1) @four, i32 4)", 4);
  t.check("%slot = getelementptr i32, ptr addrspace(3) @tile, i32 %lane\n"
          "%own = addrspacecast ptr addrspace(3) %slot to ptr\n"
          "call void @llvm.nvvm.cp.async.ca.shared.global.4(ptr addrspace(3) %slot, ptr addrspace(1) @four)\n"
          "call void @llvm.nvvm.cp.async.commit.group()\ncall void @llvm.nvvm.cp.async.wait.group(i32 0)\n"
          "call void @llvm.nvvm.mbarrier.init.shared(ptr addrspace(3) @gate, i32 32)\n",
          "@tile = addrspace(3) global [32 x i32] undef\n@gate = addrspace(3) global i64 undef\n"
          "@four = addrspace(1) global i32 4");
}

// An image of 4 by 2 floats, each its own index.
inline void on_images() {
  CUDA_ARRAY3D_DESCRIPTOR shape = {4, 2, 0, CU_AD_FORMAT_FLOAT, 1, CUDA_ARRAY3D_SURFACE_LDST};
  CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_ARRAY};
  CUDA_TEXTURE_DESC modes = {{CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP}};
  CUtexObject texture;
  CUsurfObject surface;
  EXPECT(!cuArray3DCreate(&resource.res.array.hArray, &shape) && !cuTexObjectCreate(&texture, &resource, &modes, nullptr) &&
         !cuSurfObjectCreate(&surface, &resource));
  string of_texture = "(i64 " + to_string(texture), of_surface = "(i64 " + to_string(surface);
  vector<int> unused(1);
  string fill = "%i = and i32 %lane, 7\n%x = shl i32 %i, 2\n%byte = and i32 %x, 15\n%y = lshr i32 %i, 2\n"
                "%real = uitofp i32 %i to float\n%bits = bitcast float %real to i32\n"
                "call void @llvm.nvvm.sust.b.2d.i32.trap" + of_surface + ", i32 %byte, i32 %y, i32 %bits)";
  EXPECT(Loaded(compile({kernel(fill)})).run(unused) == CUDA_SUCCESS);
  Table t;
  string texel = "{float, float, float, float} @llvm.nvvm.";
  t.all("float", texel + "tex.unified.2d.v4f32.f32" + of_texture + ", float 2.5, float 1.5), 0", 6);
  t.all("float", texel + "tex.unified.2d.level.v4f32.f32" + of_texture + ", float 1.5, float 1.5, float 0.0), 0", 5);
  t.all("float", texel + "tld4.unified.r.2d.v4f32.f32" + of_texture + ", float 2.0, float 1.0), 1", 6);
  t.all("i32", "{i32, i32} @llvm.nvvm.suld.2d.v2i32.clamp" + of_surface + ", i32 0, i32 0), 1", 0x3f800000);
  t.all("i32", "@llvm.nvvm.txq.width" + of_texture + ")", 4);
  t.check();
}

inline void arithmetic() {
  Table t;
  t.all("float", "@llvm.nvvm.add.rp.f(float 1.0, float 0x3D00000000000000)", 0x1.000002p0);
  t.all("double", "@llvm.nvvm.div.rp.d(double 1.0, double 3.0)", 0x1.5555555555556p-2);
  t.all("float", "@llvm.nvvm.fma.rn.ftz.f(float 2.0, float 3.0, float 1.0)", 7);
  t.all("float", "@llvm.nvvm.fmin.nan.f(float 2.0, float 3.0)", 2);
  t.all("float", "@llvm.nvvm.fabs.f32(float -2.0)", 2);
  t.all("float", "@llvm.nvvm.ex2.approx.f(float 3.0)", 8);
  t.all("float", "@llvm.nvvm.sqrt.f(float 9.0)", 3);
  t.all("float", "@llvm.nvvm.div.full(float 1.0, float 4.0)", 0.25);
  t.all("double", "@llvm.nvvm.round.d(double 2.5)", 2);
  t.all("float", "@llvm.nvvm.saturate.f(float 2.5)", 1);
  t.all("i32", "@llvm.nvvm.f2i.rm(float -2.5)", -3);
  t.all("i64", "@llvm.nvvm.d2ull.rp(double 2.5)", 3);
  t.all("float", "@llvm.nvvm.i2f.rz(i32 2147483647)", 0x1.fffffep30);
  t.all("i16", "@llvm.nvvm.f2h.rn(float 1.0)", 0x3c00);
  t.all("<2 x half>", "@llvm.nvvm.ff2f16x2.rn(float 1.0, float 2.0)", 0x3c004000);
  t.all("float", "@llvm.convert.from.fp16.f32(i16 16384)", 2);
  t.all("i16", "@llvm.convert.to.fp16.f64(double 1.0)", 0x3c00);
  t.all("i32", "@llvm.nvvm.d2i.hi(double 1.0)", 0x3ff00000);
  t.all("double", "@llvm.nvvm.lohi.i2d(i32 0, i32 1072693248)", 1);
  t.all("i32", "@llvm.nvvm.mulhi.ui(i32 -1, i32 3)", 2);
  t.all("i32", "@llvm.nvvm.sad.i(i32 -1, i32 3, i32 10)", 14);
  t.all("i32", "@llvm.nvvm.prmt(i32 1, i32 2, i32 4420)", 0x0202);
  t.all("i32", "@llvm.nvvm.fshl.clamp.i32(i32 1, i32 -1, i32 4)", 31);
  t.all("i32", "@llvm.nvvm.flo.u.i32(i32 9, i1 false)", 3);
  t.all("i32", "@llvm.nvvm.idp4a.s.u(i32 255, i32 255, i32 1)", -254);
  t.check();
}

// The memory holds `a`, `b`, `c` and `d`, each in 2048 floats' room and with lines 40 elements apart.
inline void product(int m, int n, int layouts, bool sums_are_halves) {
  auto list = [](const string &type, int count) {
    string all = type;
    while (--count) all += ", " + type;
    return "{" + all + "}";
  };
  string stem = " @llvm.nvvm.hmma.m" + to_string(m) + "n" + to_string(n) + "k16.", body;
  string sum = sums_are_halves ? "i32" : "float", suffix = sums_are_halves ? "f16" : "f32";
  int sum_count = sums_are_halves ? 4 : 8;
  auto place = [&](int matrix, int layout) {
    body += "%m" + to_string(matrix) + " = getelementptr float, ptr %out, i32 " + to_string(2048 * matrix) + "\n";
    return "(ptr %m" + to_string(matrix) + ", i32 40, i32 " + to_string(layout);
  };
  auto members = [&](const string &name, const string &type, int count, const string &call) {
    string all;
    body += "%" + name + " = call " + list(type, count) + stem + call + ")\n";
    for (int i = 0; i < count; i++) {
      body += "%" + name + to_string(i) + " = extractvalue " + list(type, count) + " %" + name + ", " + to_string(i) + "\n";
      all += ", " + type + " %" + name + to_string(i);
    }
    return all;
  };
  int by_columns[] = {layouts >> 1, layouts & 1, layouts & 1, layouts >> 1};
  string operands = members("a", "i32", 8, "ld.a.p0i32" + place(0, by_columns[0]));
  operands += members("b", "i32", 8, "ld.b.p0i32" + place(1, by_columns[1]));
  operands += members("c", sum, sum_count, "ld.c." + suffix + ".p0" + place(2, by_columns[2]));
  string d = members("d", sum, sum_count, "mma." + suffix + "." + suffix + "(i32 " + to_string(layouts) + ", i32 0" + operands);
  string target = place(3, by_columns[3]);
  body += "call void" + stem + "st.c." + suffix + ".p0" + target + d + ")";

  vector<float> memory(4 * 2048);
  auto access = [&](int matrix, int row, int column, auto use) {
    int at = by_columns[matrix] ? 40 * column + row : 40 * row + column;
    float *start = &memory[2048 * matrix];
    return matrix < 2 || sums_are_halves ? use(((Half *)start)[at]) : use(start[at]);
  };
  auto value = [](int matrix, int row, int column) { return (row * 5 + column * (3 + matrix) + row * column / 3) % 7 - 3; };
  for (int matrix = 0; matrix < 3; matrix++)
    for (int at = 0; at < 1024; at++) access(matrix, at / 32, at % 32, [&](auto &x) -> float { return x = value(matrix, at / 32, at % 32); });
  EXPECT(Loaded(compile({kernel(body)})).run(memory) == CUDA_SUCCESS);
  int wrong = 0;
  for (int at = 0; at < m * n; at++) {
    int expected = value(2, at / n, at % n);
    for (int k = 0; k < 16; k++) expected += value(0, at / n, k) * value(1, k, at % n);
    wrong += access(3, at / n, at % n, [](auto &x) -> float { return x; }) != expected;
  }
  EXPECT(wrong == 0);
}

inline void matrices() {
  product(16, 16, 1, false), product(16, 16, 2, true), product(32, 8, 0, true), product(8, 32, 3, false), product(8, 32, 1, true);
  Table t;
  t.all("double", "{double, double} @llvm.nvvm.mma.m8n8k4.row.col.f64(double 2.0, double 3.0, double 0.0, double 1.0), 1", 25);
  t.all("i32", "{i32, i32, i32, i32} @llvm.nvvm.mma.m16n8k16.row.col.s8.u8(i32 -1, i32 -1, i32 16843009, i32 0, i32 0, i32 0, i32 1), 3", -15);
  t.check();
}
