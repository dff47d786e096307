//! The toolkit under test. It is set up in one place and used in another, whose name has a space.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use tempfile::TempDir;

const LIBRARIES: &[&str] = &["blas", "cuda", "fft", "rand"];

static ROOT: LazyLock<PathBuf> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cuda");
    _ = fs::remove_dir_all(&root);
    let first = root.join("first");
    fs::create_dir_all(&first).unwrap();
    copy_programs(&first);
    let built = Path::new(env!("CARGO_BIN_EXE_heddle-nvcc")).parent().unwrap();
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../scripts/get-cccl");
    succeed(Command::new(script).arg(built));
    symlink(built.join("cccl"), first.join("cccl")).unwrap();
    let printed = succeed(Command::new(first.join("heddle-nvcc")).arg("--cuda-home"));
    assert_eq!(Path::new(printed.trim_end()), first.canonicalize().unwrap().join("cuda"));
    fs::rename(first, root.join("moved here")).unwrap();
    succeed(Command::new(root.join("moved here/heddle-nvcc")).arg("--cuda-home"));
    root
});

fn copy_programs(to: &Path) {
    let test = std::env::current_exe().unwrap();
    let libraries =
        LIBRARIES.iter().map(|name| test.with_file_name(format!("libheddle_{name}.so")));
    for file in libraries.chain([env!("CARGO_BIN_EXE_heddle-nvcc").into()]) {
        fs::hard_link(&file, to.join(file.file_name().unwrap())).unwrap();
    }
}

pub fn home() -> PathBuf {
    ROOT.join("moved here/cuda")
}

pub fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cuda").join(path)
}

/// A folder to build in.
pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(TempDir::with_prefix_in("a build ", &*ROOT).unwrap());
        files.iter().for_each(|(name, text)| fs::write(folder.path(name), text).unwrap());
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("XDG_CACHE_HOME", ROOT.join("cache"));
        command.env_remove("LD_LIBRARY_PATH");
        command
    }

    /// A command that finds the toolkit through its environment.
    pub fn with_toolkit(&self, program: &str) -> Command {
        let path = std::env::var_os("PATH").unwrap();
        let path = [home().join("bin")].into_iter().chain(std::env::split_paths(&path));
        let mut command = self.command(program);
        command.env("PATH", std::env::join_paths(path).unwrap()).env("CUDA_PATH", home());
        command.env_remove("CUDACXX");
        command
    }

    /// Gives its compiler.
    pub fn toolkit_without_cccl(&self) -> PathBuf {
        copy_programs(self.0.path());
        self.path("heddle-nvcc")
    }

    pub fn nvcc(&self, arguments: &str) -> Command {
        let mut command = self.command(home().join("bin/nvcc"));
        command.args(arguments.split(' '));
        command
    }

    /// Runs a program of this folder from elsewhere, and gives what it printed.
    pub fn run(&self, name: &str) -> String {
        succeed(self.command(self.path(name)).current_dir("/"))
    }
}

pub fn text(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
}

#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}\n{}", output.status, text(&output));
    String::from_utf8(output.stdout).unwrap()
}

/// The dynamic symbols of a file that `nm` lists with this flag.
pub fn symbols(file: &Path, which: &str) -> Vec<String> {
    let listed = succeed(Command::new("nm").args(["-Dj", which]).arg(file));
    listed.lines().map(str::to_owned).collect()
}

#[track_caller]
pub fn fail(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{command:?}\n{}", text(&output));
    text(&output)
}
