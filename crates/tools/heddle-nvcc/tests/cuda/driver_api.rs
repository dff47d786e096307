//! The driver API and nvJitLink, from the C program in `driver_api/`.

use std::ffi::OsString;
use std::sync::LazyLock;

use crate::toolkit::{Folder, home, source, succeed};

/// The program binds to the libraries with NVIDIA's names, as a prebuilt client does.
static BUILT: LazyLock<Folder> = LazyLock::new(|| {
    let folder = Folder::with(&[]);
    for (options, file) in [
        ("-cubin -o kernels.cubin", "kernels.cu"),
        ("-cubin -rdc=true -DCALLER -o caller.cubin", "halves.cu"),
        ("-dc -o callee.o", "halves.cu"),
    ] {
        succeed(folder.nvcc(options).arg(source("driver_api").join(file)));
    }
    let libraries = home().join("lib64");
    let mut run_path = OsString::from("-rpath=");
    run_path.push(&libraries);
    let mut compile = folder.command("cc");
    compile.args(["-Wall", "-Werror", "-o", "client", "-I"]).arg(home().join("include"));
    compile.arg(source("driver_api/client.c"));
    compile.args(
        ["libcuda.so.1", "libcudart.so.12", "libnvJitLink.so.12"].map(|it| libraries.join(it)),
    );
    succeed(compile.arg("-Xlinker").arg(run_path));
    folder
});

macro_rules! cases {
    ($($name:ident,)*) => {$(
        #[test]
        fn $name() {
            let mut command = BUILT.command("timeout");
            assert_eq!(succeed(command.args(["900", "./client", stringify!($name)])), "passed\n");
        }
    )*};
}

cases! {
    a_context_ends_with_what_it_owns,
    a_failure_ends_with_the_last_context,
    both_apis_share_streams_and_memory,
    a_name_means_the_form_of_its_version,
    a_module_has_kernels_and_variables,
    a_library_outlasts_contexts,
    a_reset_gives_a_library_fresh_variables,
    bad_code_is_refused_with_its_cause,
    the_driver_links_code_and_objects,
    nvjitlink_links_code_and_objects,
    a_module_has_texture_references,
    copies_and_fills_keep_to_their_bytes,
    advice_is_read_back,
    virtual_memory_grows_and_has_aliases,
    a_stream_waits_for_a_word,
    a_graph_is_built_read_and_updated,
}
