//! Keeps generated files up to date. Many processes may do so at once.
//!
//! What is right already stays untouched, for the sake of `make` and of read-only installations.

use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::{fs, io};

pub fn holds(path: &Path, contents: &[u8]) -> bool {
    fs::read(path).is_ok_and(|present| present == contents)
}

pub fn update(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    if holds(path, contents.as_ref()) {
        return Ok(());
    }
    let mut file = tempfile::Builder::new()
        .permissions(fs::Permissions::from_mode(0o644))
        .tempfile_in(make_parent(path)?)?;
    file.write_all(contents.as_ref())?;
    file.persist(path)?;
    Ok(())
}

/// Makes `path` a symbolic link to `target`, whatever it was before.
pub fn link(target: impl AsRef<Path>, path: &Path) -> io::Result<()> {
    let target = target.as_ref();
    if fs::read_link(path).is_ok_and(|present| present == target) {
        return Ok(());
    }
    let parent = make_parent(path)?;
    if fs::symlink_metadata(path).is_ok_and(|present| present.is_dir()) {
        // This fails if another process was quicker. Any other cause stops the rename below.
        _ = fs::remove_dir_all(path);
    }
    tempfile::Builder::new().make_in(parent, |new| symlink(target, new))?.persist(path)?;
    Ok(())
}

fn make_parent(path: &Path) -> io::Result<&Path> {
    let parent = path.parent().unwrap_or(path);
    fs::create_dir_all(parent).map(|()| parent)
}
