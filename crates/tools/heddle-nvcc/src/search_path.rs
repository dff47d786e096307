//! Where compilers look for headers. A project's own CCCL hides the toolkit's, since two releases
//! do not mix.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::build::Build;

const LIBCUDACXX: &str = "cuda/std/version";
const THRUST_AND_CUB: [&str; 2] = ["thrust/version.h", "cub/version.cuh"];
/// Holds headers that add to those of the default CCCL.
const BEFORE_CCCL: &str = "heddle/before-cccl";

impl Build {
    /// The user's macros and header folders, and the toolkit's folder among them.
    pub fn search_flags(&self) -> Vec<OsString> {
        let system = |folder: PathBuf| vec!["-isystem".into(), folder.into_os_string()];
        let toolkit = self.home.include();
        let is_toolkit = |folder: &Path| fs::canonicalize(folder).is_ok_and(|real| real == toolkit);
        let own: Vec<_> = self.header_folders().filter(|folder| !is_toolkit(folder)).collect();
        let brings = |header: &str| own.iter().any(|folder| folder.join(header).exists());

        // The toolkit's folder is placed below, wherever the user named it.
        let pairs = self.options.preprocessor.iter().filter(|(flag, value)| {
            !(matches!(flag.as_str(), "-I" | "-isystem") && is_toolkit(Path::new(value)))
        });
        let user = pairs.flat_map(|(flag, value)| [flag.into(), value.into()]).collect();
        if brings(LIBCUDACXX) {
            [system(self.home.include_without_cccl()), user].concat()
        } else if THRUST_AND_CUB.into_iter().any(brings) {
            // Old releases of these take libcu++ from the toolkit.
            [system(self.home.include_without_cccl()), user, system(toolkit.clone())].concat()
        } else {
            [system(toolkit.join(BEFORE_CCCL)), system(toolkit.clone()), user].concat()
        }
    }

    /// Every folder that the user may have named for headers.
    fn header_folders(&self) -> impl Iterator<Item = PathBuf> {
        let named = self.options.preprocessor.iter().map(|(_, value)| value.as_str());
        let for_host = self.options.host.iter().map(|word| {
            word.strip_prefix("-I").or_else(|| word.strip_prefix("-isystem")).unwrap_or(word)
        });
        let variables = ["CPATH", "CPLUS_INCLUDE_PATH"].into_iter().filter_map(env::var_os);
        let inherited = variables.flat_map(|list| env::split_paths(&list).collect::<Vec<_>>());
        named.chain(for_host).map(PathBuf::from).chain(inherited)
    }
}
