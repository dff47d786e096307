//! Reading, linking and inspecting modules.

use heddle_llvm::{ArgMetadata, Context, Error};

use crate::support::{cuda, import, opencl, run};

#[test]
fn bad_input_is_an_error() {
    let (context, bitcode) = (Context::new(), opencl("kernel void k() {}"));
    for bad in [&b""[..], b"not bitcode", &bitcode[..bitcode.len() / 8 * 4]] {
        assert!(matches!(context.parse_bitcode(bad), Err(Error::Invalid(why)) if !why.is_empty()));
    }
    assert!(matches!(context.parse_text("define nonsense"), Err(Error::Invalid(_))));
    let mut module = context.parse_bitcode(&bitcode).unwrap();
    let twice = module.link(context.parse_bitcode(&bitcode).unwrap()).unwrap_err();
    assert!(twice.to_string().contains("multiply defined"), "{twice}");
}

#[test]
fn a_library_supplies_only_what_is_needed() {
    let context = Context::new();
    let user = opencl("int get(global int *);\nkernel void k(global int *p) { p[1] = get(p); }");
    let mut module = context.parse_bitcode(&user).unwrap();
    let [missing] = &module.undefined_functions()[..] else { panic!() };
    assert_eq!((&*missing.name, &*missing.result), ("get", "i32"));
    assert_eq!(missing.params, ["ptr addrspace(1)"]);
    // The definition has another address space and calling convention than the call.
    let library =
        "define i32 @get(ptr addrspace(4) %p) { %v = load i32, ptr addrspace(4) %p ret i32 %v }
        define void @spare() { ret void }";
    module.link_text(library).unwrap();
    assert!(module.undefined_functions().is_empty() && !module.to_text().contains("spare"));
    let imported = import(&module.to_bitcode());
    assert!(imported.to_string().contains("load.global.4 v0  at 0:2:"), "{imported}");
    let mut buffer = [6, 0];
    run(&imported, 1, &mut buffer, &[]);
    assert_eq!(buffer, [6, 6]);
}

#[test]
fn call_sites_can_be_replaced() {
    let context = Context::new();
    let source = "extern \"C\" __device__ int sum(const char *, ...);
        __global__ void k(int *p) { p[0] = sum(\"hi\", 4); asm(\"inc %0, %1;\" : \"=r\"(p[1]) : \"r\"(p[0])); }";
    let mut module = context.parse_bitcode(&cuda(source)).unwrap();
    let refusal = module.replace_inline_asm(|asm, _| Err(asm.text.clone())).unwrap_err();
    assert_eq!(refusal.to_string(), "test:2:58: error: inc $0, $1;");
    let increment = |symbol: &str, first: &str| {
        format!(
            "define linkonce_odr i32 @{symbol}({first}i32 %x) {{ %r = add i32 %x, 1 ret i32 %r }}"
        )
    };
    module.replace_inline_asm(|_, site| Ok(increment(&site.symbol, ""))).unwrap();
    let define = |site: &heddle_llvm::CallSite| {
        assert_eq!(site.args[0].string.as_deref(), Some(&b"hi"[..]));
        Ok(increment(&site.symbol, "ptr %s, "))
    };
    module.replace_calls("sum", define).unwrap();
    let mut buffer = [0; 2];
    run(&import(&module.to_bitcode()), 1, &mut buffer, &[]);
    assert_eq!(buffer, [5, 6]);
}

#[test]
fn metadata() {
    let context = Context::new();
    let source = "typedef float real;
        __attribute__((reqd_work_group_size(8, 2, 1), vec_type_hint(uint4), intel_reqd_sub_group_size(8)))
        kernel void k(const global real *restrict data) {}";
    let [kernel] = &context.parse_bitcode(&opencl(source)).unwrap().kernels()[..] else { panic!() };
    assert_eq!((kernel.required_size, kernel.required_warp_size), (Some([8, 2, 1]), Some(8)));
    assert_eq!(kernel.vector_hint.as_deref(), Some("uint4"));
    let [name, type_name, base_type, qualifiers, access] =
        ["data", "real*", "float*", "restrict const", "none"].map(String::from);
    assert_eq!(
        kernel.args,
        [ArgMetadata { name, type_name, base_type, qualifiers, access, address_space: 1 }]
    );

    let source = "__device__ __attribute__((annotate(\"managed\"))) int n;
        __global__ __attribute__((launch_bounds(96))) void k() {}";
    let module = context.parse_bitcode(&cuda(source)).unwrap();
    assert_eq!(module.kernels()[0].max_group_size, Some(96));
    assert_eq!(module.annotated_variables()[0].annotations, ["managed"]);
}
