//! Joins the relocatable device code of objects into one more object, which registers it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use heddle_compiler::{Kind, Stage, Unit};
use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection, ObjectSymbol};

use crate::build::{Build, clang, report};
use crate::compile::write_unit;
use crate::options::Input;

/// Where clang puts the unit of a relocatable object. Linkers leave this section out.
const UNIT_SECTION: &str = ".llvm.offloading";
/// Relocatable objects refer to this, and the result of a device link defines it.
const LINKED_SYMBOL: &str = "__heddle_device_link_needed";

impl Build {
    /// The object that a link of `inputs` still needs, if any.
    pub fn missing_device_link(&self, inputs: &[Input]) -> Result<Option<PathBuf>> {
        if self.options.no_device_link || inputs.iter().filter_map(Input::file).any(is_linked) {
            return Ok(None);
        }
        let units = self.units(inputs)?;
        if units.is_empty() {
            return Ok(None);
        }
        let object = self.scratch("device_link.o")?;
        self.link_units(&units, &object).map(|()| Some(object))
    }

    pub fn link_device_code(&self, inputs: &[Input], object: &Path) -> Result<()> {
        self.link_units(&self.units(inputs)?, object)
    }

    fn link_units(&self, units: &[Unit], object: &Path) -> Result<()> {
        let source = self.scratch("register.c")?;
        if units.is_empty() {
            fs::write(&source, "")?;
        } else {
            let options = heddle_compiler::Options::parse("", Stage::Link)?;
            let linked = heddle_compiler::link(&units.iter().collect::<Vec<_>>(), &options);
            let linked = Unit { kind: Kind::Executable, ..linked.map_err(report)? };
            write_unit(linked, &source.with_file_name("unit"))?;
            fs::write(&source, include_str!("register.c"))?;
        }
        let mut command = clang()?;
        self.execute(command.args(["-std=c23", "-fPIC", "-c", "-o"]).arg(object).arg(source))
    }

    fn units(&self, inputs: &[Input]) -> Result<Vec<Unit>> {
        let mut units = Vec::new();
        for file in inputs.iter().filter_map(|input| self.locate(input)) {
            if !self.options.dry_run {
                read_units(&file, &mut units).with_context(|| file.display().to_string())?;
            }
        }
        Ok(units)
    }

    fn locate(&self, input: &Input) -> Option<PathBuf> {
        let Input::Library(name) = input else { return input.file().map(Path::to_owned) };
        let folders = self.options.library_folders.iter();
        folders.map(|folder| folder.join(format!("lib{name}.a"))).find(|file| file.exists())
    }
}

fn read_units(file: &Path, units: &mut Vec<Unit>) -> Result<()> {
    let bytes = fs::read(file)?;
    let Ok(archive) = ArchiveFile::parse(&*bytes) else { return add_units(&bytes, units) };
    archive.members().try_for_each(|member| add_units(member?.data(&*bytes)?, units))
}

/// Skips what is no object, such as a linker script, and units that came by already.
fn add_units(object: &[u8], units: &mut Vec<Unit>) -> Result<()> {
    let Ok(object) = object::File::parse(object) else { return Ok(()) };
    let Some(section) = object.section_by_name(UNIT_SECTION) else { return Ok(()) };
    // `ld -r` puts several in one section.
    let mut rest = section.data()?;
    while let Some(start) = rest.iter().position(|&byte| byte != 0) {
        let unit = Unit::from_bytes(&rest[start..])?;
        rest = &rest[start + Unit::total_bytes(&rest[start..])?..];
        if !units.contains(&unit) {
            units.push(unit);
        }
    }
    Ok(())
}

fn is_linked(file: &Path) -> bool {
    let bytes = fs::read(file).unwrap_or_default();
    object::File::parse(&*bytes).is_ok_and(|object| {
        object.kind() == object::ObjectKind::Relocatable
            && object.symbol_by_name(LINKED_SYMBOL).is_some_and(|symbol| symbol.is_definition())
    })
}
