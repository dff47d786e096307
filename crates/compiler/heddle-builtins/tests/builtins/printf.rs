//! `printf`, from a kernel and through the formatter alone.

use std::ffi::CStr;
use std::ptr;

use heddle_builtins::printf::{Error, format};
use heddle_runtime::Launch;

use crate::device;

const KERNEL: &str = r#"
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void print(global int *results) {
  results[0] = printf("<%d|%5.2f|%-4s|%c|%#lx|%hhu|%%>\n", -1, 1.5f, "ab", 'z', 1ul << 40, 257);
  printf("<%v3hhd|%v2hhx|%.1v2hlf|%v2hg|%v2lu>\n", (char3)(-1, 2, 3), (uchar2)(255, 1),
         (float2)(1, 2), (half2)(0.5h, 8), (ulong2)(-1, 0));
  printf("<%v2x|%*d|%.*f>\n", (short2)(-1, 16), -3, 7, 1, 2.25);
  results[1] = printf("<%d %d>\n", 1);
  results[2] = printf("<%s>\n", 1);
  results[3] = printf("<%v4hlf>\n", (float2)(1));
}"#;

#[test]
fn a_kernel_prints() {
    if std::env::var_os("PRINTING").is_some() {
        let mut results = [9; 4];
        device::run(&device::opencl(KERNEL), "print", Launch::over(&[1]), &mut [&mut results]);
        return assert_eq!(results, [0, -1, -1, -1]);
    }
    let printed = device::in_child("a_kernel_prints", "PRINTING", "1");
    let lines: Vec<_> = printed.lines().filter_map(|line| Some(&line[line.find('<')?..])).collect();
    let expected = [
        "<-1| 1.50|ab  |z|0x10000000000|1|%>",
        "<-1,2,3|ff,1|1.0,2.0|0.5,8|18446744073709551615,0>",
        "<ffff,10|7  |2.2>",
    ];
    assert_eq!(lines, expected);
}

fn as_cuda<T>(text: &CStr, packed: &T) -> Result<(String, usize), Error> {
    // SAFETY: each test packs what its format names.
    let formatted = unsafe { format(text.as_ptr(), ptr::from_ref(packed).cast(), ptr::null()) }?;
    Ok((String::from_utf8(formatted.text).unwrap(), formatted.arguments))
}

#[test]
fn cuda_arguments_lie_at_their_own_alignment() {
    #[repr(C)]
    struct Packed(i32, f64, i32, u32, *const std::ffi::c_char, i32, i64);
    let packed = Packed(-1, 0.5, 65, u32::MAX, c"text".as_ptr(), 3, -5);
    let printed = as_cuda(c"%d %e %c %u %.2s %0*lld", &packed);
    assert_eq!(printed, Ok(("-1 5.000000e-01 A 4294967295 te -05".into(), 7)));
}

#[test]
fn cuda_copies_what_is_no_conversion() {
    for format in [c"%n", c"100%", c"%v4d", c"100% ready%!"] {
        assert_eq!(as_cuda(format, &0u64), Ok((format.to_str().unwrap().into(), 0)));
    }
    assert_eq!(as_cuda(c"%d%! %'d", &[1, 2]), Ok(("1%! 2".into(), 2)));
}

#[test]
fn cuda_prints_at_most_32_arguments() {
    let format = std::ffi::CString::new("%d".repeat(34)).unwrap();
    assert_eq!(as_cuda(&format, &[7; 34]), Ok(("7".repeat(32) + "%d%d", 32)));
}

#[test]
fn bad_formats_are_refused() {
    // SAFETY: the layout describes no arguments.
    let as_opencl = |text: &CStr| unsafe { format(text.as_ptr(), ptr::null(), c"".as_ptr()) };
    assert_eq!(as_opencl(c"%n"), Err(Error::InvalidConversion));
    assert_eq!(as_opencl(c"100%"), Err(Error::InvalidConversion));
    assert_eq!(as_opencl(c"%v4d"), Err(Error::WrongArgument));
    assert_eq!(as_cuda(c"%2000000000d", &0u64), Err(Error::FieldTooWide));
}
