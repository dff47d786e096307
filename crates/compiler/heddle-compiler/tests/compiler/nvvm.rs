//! What the idioms of NVVM IR's front ends are imported as.

use heddle_compiler::Program;
use heddle_compiler::cuda::{NvvmModule, NvvmOptions, compile_nvvm};

/// `for i in range(start, n, step): a[i] = 1`, with a stride in bytes, in the manner of Numba.
const RANGE: &str = "
define ptx_kernel void @k(ptr %a, i64 %n, i64 %stride, i64 %given) {
entry:
  %index = alloca i64
  %left = alloca i64
  %iterator = alloca ptr
  store ptr %index, ptr %iterator
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %id = zext i32 %tid to i64
  %ntid = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %size = zext i32 %ntid to i64
  store i64 START, ptr %index
  store i64 0, ptr %left
  %span = sub i64 %n, START
  %any = icmp sgt i64 %span, 0
  br i1 %any, label %divide, label %counted
divide:
  %rest = srem i64 %span, STEP
  %uneven = icmp sgt i64 %rest, 0
  %whole = sdiv i64 %span, STEP
  %extra = select i1 %uneven, i64 1, i64 0
  %trips = add i64 %whole, %extra
  store i64 %trips, ptr %left
  br label %counted
counted:
  br label %test
test:
  %count = load i64, ptr %left
  %goes_on = icmp sgt i64 %count, 0
  br i1 %goes_on, label %body, label %done
body:
  %fewer = sub nsw i64 %count, 1
  store i64 %fewer, ptr %left
  %place = load ptr, ptr %iterator
  %i = load i64, ptr %place
  %next = add i64 %i, STEP
  store i64 %next, ptr %place
  %negative = icmp slt i64 %i, 0
  %from_end = add i64 %i, %n
  %wrapped = select i1 %negative, i64 %from_end, i64 %i
  %bytes = mul i64 %stride, %wrapped
  %start = ptrtoint ptr %a to i64
  %address = add i64 %start, %bytes
  %element = inttoptr i64 %address to ptr
  store i32 1, ptr %element
  br label %test
done:
  ret void
}";

fn imported(start: &str, step: &str) -> String {
    let content = RANGE.replace("START", start).replace("STEP", step).into();
    let module = NvvmModule { name: "range".into(), content, is_lazy: false };
    let unit = compile_nvvm(&[module], &NvvmOptions::parse([]).unwrap()).unwrap();
    Program::build(unit).unwrap().module().unwrap().to_string()
}

#[test]
fn a_grid_stride_loop_tests_its_index_and_needs_no_wraparound() {
    let text = imported("%id", "%size");
    assert!(text.contains("icmp.ult") && text.contains("store.global"), "{text}");
    assert!(!["div", "select", "slot"].iter().any(|word| text.contains(word)), "{text}");
}

#[test]
fn an_index_that_may_be_negative_still_wraps_around() {
    let text = imported("%given", "1");
    assert!(text.contains("select") && !text.contains("icmp.ult"), "{text}");
}

#[test]
fn a_step_that_may_overflow_the_index_keeps_the_count() {
    assert!(imported("%id", "%given").contains("div"));
    assert!(imported("%given", "%size").contains("div"));
}
