//! What a host object holds for the device link.

use std::fs;
use std::mem::offset_of;
use std::os::unix::fs::FileExt;
use std::path::Path;

use anyhow::Result;
use heddle_compiler::Unit;
use object::elf::{ELFOSABI_GNU, Ident, SHF_GNU_RETAIN, SectionHeader64};
use object::read::archive::ArchiveFile;
use object::read::elf::{ElfFile64, FileHeader, SectionHeader};
use object::{Endianness, Object, ObjectSection, ObjectSymbol};

/// Where clang puts the unit of a relocatable object. Linkers leave this section out.
const UNIT_SECTION: &str = ".llvm.offloading";
/// Sections that are read from end to end, and to whose entries nothing refers.
const TABLES: &[&str] = &["llvm_offload_entries", "heddle_managed"];
/// How the symbol of an entry starts. The name of its kernel or variable follows.
const ENTRY: &str = ".offloading.entry.";
/// A relocatable object refers to a symbol that starts so, and its device link defines it.
const MARKER: &str = "__heddle_device_link_needed";

/// The contents of the objects of one device link.
#[derive(Default)]
pub struct LinkInputs {
    pub units: Vec<Unit>,
    /// The kernels and variables that the host names.
    pub entries: Vec<String>,
    pub markers: Vec<String>,
}

impl LinkInputs {
    pub fn add_file(&mut self, file: &Path) -> Result<()> {
        let bytes = fs::read(file)?;
        let Ok(archive) = ArchiveFile::parse(&*bytes) else { return self.add_object(&bytes) };
        archive.members().try_for_each(|member| self.add_object(member?.data(&*bytes)?))
    }

    /// Skips what is no object, such as a linker script, and units that were added already.
    fn add_object(&mut self, object: &[u8]) -> Result<()> {
        let Ok(object) = object::File::parse(object) else { return Ok(()) };
        let Some(section) = object.section_by_name(UNIT_SECTION) else { return Ok(()) };
        // `ld -r` puts several in one section.
        let mut rest = section.data()?;
        while let Some(start) = rest.iter().position(|&byte| byte != 0) {
            let unit = Unit::from_bytes(&rest[start..])?;
            rest = &rest[start + Unit::total_bytes(&rest[start..])?..];
            if !self.units.contains(&unit) {
                self.units.push(unit);
            }
        }
        for name in object.symbols().filter_map(|symbol| symbol.name().ok()) {
            self.entries.extend(name.strip_prefix(ENTRY).map(str::to_owned));
            if name.starts_with(MARKER) {
                self.markers.push(name.to_owned());
            }
        }
        Ok(())
    }
}

/// Gives an object a marker of its own, which draws the right device link out of an archive.
pub fn marker_flag(identity: u64) -> String {
    format!("-D{MARKER}={MARKER}_{identity:x}")
}

pub fn is_device_link(file: &Path) -> bool {
    let bytes = fs::read(file).unwrap_or_default();
    object::File::parse(&*bytes).is_ok_and(|object| {
        let mut defined = object.symbols().filter(|symbol| symbol.is_definition());
        object.kind() == object::ObjectKind::Relocatable
            && defined.any(|symbol| symbol.name().is_ok_and(|name| name.starts_with(MARKER)))
    })
}

/// Marks the tables of an object so that `--gc-sections` keeps them, which clang does not.
pub fn retain_tables(file: &Path) -> Result<()> {
    type Header = SectionHeader64<Endianness>;
    if !file.is_file() {
        return Ok(());
    }
    let bytes = fs::read(file)?;
    // Flags for the host compiler can ask for something other than an object.
    let Ok(object) = ElfFile64::<Endianness>::parse(&*bytes) else { return Ok(()) };
    let (endian, writer) = (object.endian(), fs::OpenOptions::new().write(true).open(file)?);
    for section in object.sections().filter(|s| s.name().is_ok_and(|name| TABLES.contains(&name))) {
        let flags = section.elf_section_header().sh_flags(endian) | u64::from(SHF_GNU_RETAIN);
        let offset = section.index().0 * size_of::<Header>() + offset_of!(Header, sh_flags);
        let offset = object.elf_header().e_shoff(endian) + offset as u64;
        writer.write_all_at(&flags.to_ne_bytes(), offset)?;
        // GNU ld heeds the flag only then.
        writer.write_all_at(&[ELFOSABI_GNU], offset_of!(Ident, os_abi) as u64)?;
    }
    Ok(())
}
