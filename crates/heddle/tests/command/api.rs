use heddle::{Arg, Error, Program, Range};

const SOURCE: &str =
    "kernel void scale(global float16 *p, float by) { p[get_global_id(0)] *= by; }";

#[test]
fn an_array_need_not_be_aligned_for_its_vector_type() {
    let kernel = Program::from_source(SOURCE, &[]).unwrap().kernel("scale").unwrap();
    for start in 0..4 {
        let mut all = [1.0f32; 40];
        let args = [Arg::output(&mut all[start..start + 32]), Arg::value(&3.0f32)];
        // SAFETY: two work-items take sixteen elements each.
        unsafe { kernel.launch(&Range::new([2]), args) }.unwrap();
        let expected = |index| if (start..start + 32).contains(&index) { 3.0 } else { 1.0 };
        assert_eq!(all, std::array::from_fn(expected));
    }
}

#[test]
fn mistakes_are_errors() {
    let program = Program::from_source(SOURCE, &[]).unwrap();
    assert!(matches!(program.kernel("other"), Err(Error::NoSuchKernel(_))));
    assert!(matches!(Program::from_source(SOURCE, &["-x"]), Err(Error::Options(_))));
    let kernel = program.kernel("scale").unwrap();
    let mut array = [0.0f32; 16];
    let args = [Arg::output(&mut array), Arg::value(&3.0f64)];
    // SAFETY: one work-item takes sixteen elements.
    let error = unsafe { kernel.launch(&Range::new([1]), args) }.unwrap_err();
    assert_eq!(error.to_string(), "the parameter `float by` takes a value of 4 bytes");
}
