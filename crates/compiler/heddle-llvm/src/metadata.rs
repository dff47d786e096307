//! Reads what the front end recorded about kernels and variables.

use crate::raw::{ModuleRef, Value};
use crate::{Module, Position};

#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct KernelMetadata {
    pub name: String,
    pub position: Option<Position>,
    /// Empty for CUDA.
    pub args: Vec<ArgMetadata>,
    /// `reqd_work_group_size`.
    pub required_size: Option<[u64; 3]>,
    /// `work_group_size_hint`.
    pub size_hint: Option<[u64; 3]>,
    /// `vec_type_hint`, as OpenCL C spells the type.
    pub vector_hint: Option<String>,
    /// `intel_reqd_sub_group_size`.
    pub required_warp_size: Option<u32>,
    /// The first operand of `__launch_bounds__`.
    pub max_group_size: Option<u64>,
    /// Ten times the compute capability that it was compiled for, in CUDA.
    pub architecture: Option<u32>,
    /// Whether it was compiled on the promise that the local size divides the global size.
    pub uniform_groups: bool,
    /// The texts of its `annotate` attributes.
    pub annotations: Vec<String>,
}

/// The `kernel_arg_*` entries for one parameter of an OpenCL kernel.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct ArgMetadata {
    /// Empty without `-cl-kernel-arg-info`.
    pub name: String,
    /// As written, such as `real*`.
    pub type_name: String,
    /// With typedefs resolved, such as `float*`.
    pub base_type: String,
    /// Any of `const`, `restrict`, `volatile` and `pipe`, with spaces between.
    pub qualifiers: String,
    /// `none`, `read_only`, `write_only` or `read_write`.
    pub access: String,
    /// 0 for private, 1 for global, 2 for constant and 3 for local.
    pub address_space: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct VariableMetadata {
    pub name: String,
    /// The texts of its `annotate` attributes, and the name of its section.
    pub annotations: Vec<String>,
}

impl Module<'_> {
    /// In the order of the source, which is also that of the imported module.
    pub fn kernels(&self) -> Vec<KernelMetadata> {
        let annotations = annotations(self.raw);
        let kernels = self.raw.definitions().filter(|function| function.is_kernel());
        kernels.map(|kernel| describe_kernel(kernel, &annotations)).collect()
    }

    /// The variables that have `annotate` attributes or a section.
    pub fn annotated_variables(&self) -> Vec<VariableMetadata> {
        let all = annotations(self.raw);
        self.raw
            .variables()
            .map(|found| VariableMetadata {
                name: found.name(),
                annotations: texts_of(found, &all).into_iter().chain(found.section()).collect(),
            })
            .filter(|variable| !variable.annotations.is_empty())
            .collect()
    }
}

pub(crate) fn required_warp_size(kernel: Value) -> Option<u32> {
    kernel.attached("intel_reqd_sub_group_size").first()?.as_int()?.try_into().ok()
}

fn annotations(module: ModuleRef) -> Vec<(Value, String)> {
    let table = module.variable("llvm.global.annotations").and_then(Value::initializer);
    let read = |entry: Value| {
        let text = entry.member(1)?.as_c_string()?;
        Some((entry.member(0)?.base(), String::from_utf8_lossy(&text).into_owned()))
    };
    table.into_iter().flat_map(Value::operands).filter_map(read).collect()
}

fn texts_of(owner: Value, annotations: &[(Value, String)]) -> Vec<String> {
    annotations.iter().filter(|(found, _)| *found == owner).map(|(_, text)| text.clone()).collect()
}

fn describe_kernel(kernel: Value, annotations: &[(Value, String)]) -> KernelMetadata {
    let size = |kind| {
        let extents: Vec<u64> =
            kernel.attached(kind).into_iter().filter_map(Value::as_int).collect();
        extents.try_into().ok()
    };
    let product = |extents: String| extents.split(',').map(|n| n.parse::<u64>().ok()).product();
    KernelMetadata {
        name: kernel.name(),
        position: kernel.position(),
        args: describe_args(kernel),
        required_size: size("reqd_work_group_size"),
        size_hint: size("work_group_size_hint"),
        vector_hint: vector_hint(kernel),
        required_warp_size: required_warp_size(kernel),
        max_group_size: kernel.setting("nvvm.maxntid").and_then(product),
        architecture: kernel.setting("target-cpu").and_then(|cpu| architecture(&cpu)),
        uniform_groups: kernel.setting("uniform-work-group-size").is_some_and(|is| is != "false"),
        annotations: texts_of(kernel, annotations),
    }
}

/// The number in a name such as `sm_75` or `sm_90a`.
fn architecture(cpu: &str) -> Option<u32> {
    cpu.strip_prefix("sm_")?.trim_end_matches(char::is_alphabetic).parse().ok()
}

fn describe_args(kernel: Value) -> Vec<ArgMetadata> {
    let columns = ["name", "type", "base_type", "type_qual", "access_qual"]
        .map(|column| kernel.attached(&format!("kernel_arg_{column}")));
    let describe = |(index, space): (usize, Value)| {
        let [name, type_name, base_type, qualifiers, access] = columns
            .each_ref()
            .map(|column| column.get(index).map(|text| text.metadata_text()).unwrap_or_default());
        let address_space = space.as_int().unwrap_or_default() as u32;
        ArgMetadata { name, type_name, base_type, qualifiers, access, address_space }
    };
    kernel.attached("kernel_arg_addr_space").into_iter().enumerate().map(describe).collect()
}

fn vector_hint(kernel: Value) -> Option<String> {
    let [example, signed] = kernel.attached("vec_type_hint").try_into().ok()?;
    let (ty, sign) = (example.ty(), if signed.is_zero() { "u" } else { "" });
    let scalar = match ty.scalar().text().as_str() {
        "i8" => format!("{sign}char"),
        "i16" => format!("{sign}short"),
        "i32" => format!("{sign}int"),
        "i64" => format!("{sign}long"),
        float => float.to_owned(),
    };
    Some(if ty.is_vector() { format!("{scalar}{}", ty.lanes()) } else { scalar })
}
