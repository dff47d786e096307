//! Joins the relocatable device code of objects into one more object, which registers it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use heddle_compiler::{Stage, Unit, UnitKind};

use crate::build::Build;
use crate::compile::write_unit;
use crate::options::Input;
use crate::relocatable::{LinkInputs, is_device_link};
use crate::tool::{clang, report};

impl Build {
    /// The object that a link of `inputs` still needs, if any.
    pub fn missing_device_link(&self, inputs: &[Input]) -> Result<Option<PathBuf>> {
        if self.options.no_device_link || inputs.iter().filter_map(Input::file).any(is_device_link)
        {
            return Ok(None);
        }
        let code = self.device_code(inputs)?;
        if code.units.is_empty() {
            return Ok(None);
        }
        let object = self.scratch("device_link.o")?;
        self.link_units(&code, &object).map(|()| Some(object))
    }

    pub fn link_device_code(&self, inputs: &[Input], object: &Path) -> Result<()> {
        self.link_units(&self.device_code(inputs)?, object)
    }

    fn link_units(&self, code: &LinkInputs, object: &Path) -> Result<()> {
        let source = self.scratch("register.c")?;
        if code.units.is_empty() {
            fs::write(&source, "")?;
        } else {
            let options = heddle_compiler::Options::parse("", Stage::Link)?;
            let linked = heddle_compiler::link(&code.units.iter().collect::<Vec<_>>(), &options);
            let linked = Unit { kind: UnitKind::Executable, ..linked.map_err(report)? };
            write_unit(linked, &source.with_file_name("unit"))?;
            fs::write(source.with_file_name("entries"), in_order("ENTRY", &code.entries))?;
            fs::write(source.with_file_name("markers"), in_order("MARKER", &code.markers))?;
            fs::write(&source, include_str!("register.c"))?;
        }
        let mut command = clang()?;
        self.execute(command.args(["-std=c23", "-fPIC", "-c", "-o"]).arg(object).arg(source))
    }

    fn device_code(&self, inputs: &[Input]) -> Result<LinkInputs> {
        let mut code = LinkInputs::default();
        for file in inputs.iter().filter_map(|input| self.locate(input)) {
            if !self.options.dry_run {
                code.add_file(&file).with_context(|| file.display().to_string())?;
            }
        }
        Ok(code)
    }

    fn locate(&self, input: &Input) -> Option<PathBuf> {
        let Input::Library(name) = input else { return input.file().map(Path::to_owned) };
        let file = name.strip_prefix(':').map_or_else(|| format!("lib{name}.a"), str::to_owned);
        let folders = self.options.library_folders.iter();
        folders.map(|folder| folder.join(&file)).find(|file| file.exists())
    }
}

/// A use of the macro for each of the distinct `names`, in the order of `strcmp`.
fn in_order(macro_name: &str, names: &[String]) -> String {
    BTreeSet::from_iter(names).iter().map(|name| format!("{macro_name}({name})\n")).collect()
}
