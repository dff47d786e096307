//! The make rule that lists what a source reads, in both passes.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::build::Build;

/// Where one pass lists the files that it read, and the flags that make it do so.
#[derive(Default)]
pub struct ReadList {
    file: Option<PathBuf>,
    pub flags: Vec<OsString>,
}

impl Build {
    /// It has no flags unless a rule is wanted.
    pub fn read_list(&self) -> Result<ReadList> {
        let wanted = &self.options.dependencies;
        if !wanted.listed {
            return Ok(ReadList::default());
        }
        let file = self.scratch("read.d")?;
        let which = if wanted.skip_system { "-MMD" } else { "-MD" };
        let flags =
            vec![which.into(), "-MT".into(), "all".into(), "-MF".into(), file.clone().into()];
        Ok(ReadList { file: Some(file), flags })
    }

    /// Writes the rule for `object`, if one is wanted: to the file named for it, or else beside it.
    pub fn write_rule(&self, object: &Path, read_lists: &[ReadList]) -> Result<()> {
        let wanted = &self.options.dependencies;
        if !wanted.listed || self.options.dry_run {
            return Ok(());
        }
        let file = wanted.file.clone().unwrap_or_else(|| object.with_extension("d"));
        fs::write(&file, self.rule(object, read_lists)?).with_context(|| file.display().to_string())
    }

    pub fn rule(&self, object: &Path, read_lists: &[ReadList]) -> Result<Vec<u8>> {
        let wanted = &self.options.dependencies;
        let mut files = Vec::new();
        for file in read_lists.iter().filter_map(|read_list| read_list.file.as_ref()) {
            files.extend(words(&fs::read(file)?).into_iter().skip(1));
        }
        // The toolkit's headers count as the system's, which `-MM` leaves out.
        files.push(escape(&self.home.stamp()));
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(file.clone()));

        let target = match wanted.targets.is_empty() {
            true => escape(object),
            false => wanted.targets.join(" ").into_bytes(),
        };
        // CMake's FindCUDA needs nvcc's layout: blanks around the colon, and one file a line.
        let mut rule = [&target[..], b" : ", &files.join(&b" \\\n    "[..]), b"\n"].concat();
        if wanted.phony_targets {
            rule.extend(files[1..].iter().flat_map(|file| [b"\n", &file[..], b":\n"].concat()));
        }
        Ok(rule)
    }
}

/// The words of a make rule, still escaped.
fn words(rule: &[u8]) -> Vec<Vec<u8>> {
    let mut words = Vec::new();
    let mut word = Vec::new();
    let mut bytes = rule.iter().copied().chain([b'\n']).peekable();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' if bytes.peek() == Some(&b'\n') => {}
            b'\\' => word.extend([byte].into_iter().chain(bytes.next())),
            b' ' | b'\n' => words.push(std::mem::take(&mut word)),
            _ => word.push(byte),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

fn escape(path: &Path) -> Vec<u8> {
    let escaped = |&byte| match byte {
        b' ' | b'#' => vec![b'\\', byte],
        b'$' => vec![byte, byte],
        _ => vec![byte],
    };
    path.as_os_str().as_bytes().iter().flat_map(escaped).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_keep_their_escapes() {
        let name = escape(Path::new("a b/#$.h"));
        assert_eq!(name, b"a\\ b/\\#$$.h");
        let rule = [b"all: a.cu \\\n  ", &name[..]].concat();
        assert_eq!(words(&rule), [&b"all:"[..], b"a.cu", &name]);
    }
}
