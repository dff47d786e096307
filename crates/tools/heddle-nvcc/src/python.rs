//! The toolkit's `python` folder: the package that adapts Python's CUDA clients, and the
//! `sitecustomize` through which `heddle exec` switches it on.

use std::io;
use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::files::update;

static PACKAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../../python/heddle");
const STARTUP: &str = include_str!("../../../../python/startup/sitecustomize.py");

pub fn lay_out(toolkit: &Path) -> io::Result<()> {
    copy(&PACKAGE, &toolkit.join("python/heddle"))?;
    update(&toolkit.join("python/startup/sitecustomize.py"), STARTUP)
}

fn copy(folder: &Dir, package: &Path) -> io::Result<()> {
    folder.files().try_for_each(|file| update(&package.join(file.path()), file.contents()))?;
    let mut sources = folder.dirs().filter(|inner| !inner.path().ends_with("__pycache__"));
    sources.try_for_each(|inner| copy(inner, package))
}
