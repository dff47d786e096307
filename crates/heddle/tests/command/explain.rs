use crate::Scratch;

#[test]
fn a_gather_is_shown_on_its_line() {
    let source = "// caf\u{e9}\r\nkernel void pick(global const int *index, global const float *from, global float *to) {\r
    int i = index[get_global_id(0)];\r
    to[get_global_id(0)] = from[i];\r\n}";
    let scratch = Scratch::new();
    let text = scratch.write("pick.cl", source).heddle("explain pick.cl --cpu avx2-intel").output();
    for part in ["kernel pick on avx2-intel", "region 0: width 8", "= from[i];", "gather"] {
        assert!(text.contains(part), "{text}");
    }
    assert!(!text.contains('\x1b'), "piped output has no colour");
}

#[test]
fn each_gather_has_its_reason() {
    let scratch = Scratch::new();
    for (index, reason) in [
        ("index[i]", "the address depends on a value from memory"),
        ("i * 100", "neighbouring work-items are 400 bytes apart"),
        ("i * n", "the distance between neighbouring work-items is not a known constant"),
    ] {
        let source = format!(
            "kernel void k(global int *index, global float *from, global float *to, int n) {{
                int i = get_global_id(0);
                float x = from[{index}];
                to[i] = sqrt(x) / (x * x + 3) + sqrt(x + 1);
            }}"
        );
        let text = scratch.write("k.cl", &source).heddle("explain k.cl --cpu avx2-intel").output();
        assert!(text.contains(&format!(" gather: {reason}")), "{text}");
    }
}

#[test]
fn a_stride_of_one_needs_no_gather() {
    let source = "struct view { long start, step; };
    kernel void k(global float *from, global float *to, int step, int times, struct view view) {
        int i = get_global_id(0);
        to[i] = sqrt(from[i * step]) / (i * times) + sqrt(to[i] + from[view.start + i * view.step]);
    }";
    let scratch = Scratch::new();
    let any = scratch.write("k.cl", source).heddle("explain k.cl --cpu avx2-intel").output();
    assert!(any.contains("gather") && any.contains("--unit-strides"), "{any}");
    let unit = scratch.heddle("explain k.cl --cpu avx2-intel --unit-strides").output();
    assert!(!unit.contains("gather") && !unit.contains("--unit-strides"), "{unit}");
}

#[test]
fn each_region_of_width_one_has_its_reason() {
    let scratch = Scratch::new();
    scratch.write("decisions.cl", include_str!("decisions.cl"));
    scratch.write(
        "first.cl",
        "kernel void first(global int *p) {
            barrier(CLK_GLOBAL_MEM_FENCE);
            if (get_local_id(0) == 0) p[get_group_id(0)] += 1;
        }",
    );
    scratch.write("count.cl", "kernel void count(global int *p) { barrier(0); atomic_inc(p); }");
    for (arguments, reason) in [
        ("decisions.cl -k stream --cpu scalar", "width 1 because the target has no vectors"),
        ("decisions.cl -k pick --cpu avx2-amd", "faster than vectors on avx2-amd"),
        ("decisions.cl -k pick --cpu avx2-amd", "vectors would gather: the address depends on"),
        ("first.cl --local 64 --cpu avx2-amd", "only the first work-item of each row has work"),
        ("first.cl --local 1 --cpu avx2-amd", "No work-item differs from another"),
        ("count.cl --local 1 --cpu avx2-amd", "each row of the group has one work-item"),
    ] {
        let text = scratch.heddle(&format!("explain {arguments}")).output();
        assert!(text.contains(reason), "{text}");
    }
    let wide = scratch.heddle("explain decisions.cl -k stream --cpu avx2-amd").output();
    assert!(!wide.contains("because"), "{wide}");
}

#[test]
fn each_stage_can_be_printed() {
    let scratch = Scratch::new();
    let emit = |stage: &str| scratch.heddle(&format!("explain matmul.cl --emit {stage}"));
    assert!(
        emit("import").output().parse::<heddle_ir::Module>().unwrap().kernel("matmul").is_some()
    );
    assert!(emit("llvm").output().contains("define void @matmul"));
    assert!(emit("asm").output().contains(".globl\tmatmul"));

    let all = emit("all").output();
    let pass = all.lines().next().unwrap().strip_prefix("; matmul after ").unwrap();
    assert!(emit(pass).output().starts_with(&format!("; matmul after {pass}\n")));
    emit("nothing").fails_with(&format!("there are import, {pass}, "));
}

#[test]
fn cuda_kernels_are_explained_too() {
    let scratch = Scratch::new();
    let explain = |name| scratch.heddle(&format!("explain warp_sum.cu -k {name} --local 256"));
    let text = explain("sum").output();
    assert_eq!(explain("_Z3sumPKiiPy").output(), text);
    assert!(
        text.starts_with("kernel sum on ")
            && text.contains("groups of 256x1x1")
            && text.contains("warp_sum.cu:"),
        "{text}"
    );
}
