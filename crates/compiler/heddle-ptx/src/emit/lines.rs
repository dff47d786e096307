//! Line tables, as LLVM's metadata.

use std::collections::BTreeMap;
use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::value::escaped;
use crate::syntax::Location;

/// The nodes that every table starts with. The last is the PTX's own file.
const FIRST_NODES: u32 = 4;

pub struct Lines {
    text: String,
    count: u32,
    /// The node of each file, by its number in the PTX.
    files: FxHashMap<u32, u32>,
    /// The node of the present function, and that of its scope in each file.
    function: u32,
    scopes: FxHashMap<u32, u32>,
}

impl Lines {
    /// The number by which a location names the PTX itself.
    pub const OWN_FILE: u32 = u32::MAX;

    pub fn new(own_name: &str, files: &BTreeMap<u32, String>) -> Lines {
        let text = format!(
            "!llvm.dbg.cu = !{{!0}}\n\
             !llvm.module.flags = !{{!1}}\n\
             !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !3, \
             emissionKind: LineTablesOnly)\n\
             !1 = !{{i32 2, !\"Debug Info Version\", i32 3}}\n\
             !2 = !DISubroutineType(types: !{{}})\n\
             !3 = {}\n",
            file(own_name)
        );
        let (scopes, own) = (FxHashMap::default(), [(Lines::OWN_FILE, FIRST_NODES - 1)]);
        let mut lines = Lines {
            text,
            count: FIRST_NODES,
            files: own.into_iter().collect(),
            function: 0,
            scopes,
        };
        for (&number, path) in files {
            let node = lines.node(&file(path));
            lines.files.insert(number, node);
        }
        lines
    }

    pub fn has_file(&self, number: u32) -> bool {
        self.files.contains_key(&number)
    }

    fn node(&mut self, text: &str) -> u32 {
        _ = writeln!(self.text, "!{} = {text}", self.count);
        self.count += 1;
        self.count - 1
    }

    /// Gives what the definition must end with. The location's file must be known.
    pub fn start_function(&mut self, name: &str, at: Location) -> String {
        let (name, file, line) = (escaped(name), self.files[&at.file], at.line);
        self.function = self.node(&format!(
            "distinct !DISubprogram(name: \"{name}\", file: !{file}, line: {line}, type: !2, \
             spFlags: DISPFlagDefinition, unit: !0)"
        ));
        self.scopes = [(at.file, self.function)].into_iter().collect();
        format!(" !dbg !{}", self.function)
    }

    /// Gives what an instruction must end with. The location's file must be known.
    pub fn locate(&mut self, Location { file, line, column }: Location) -> String {
        let scope = self.scopes.get(&file).copied().unwrap_or_else(|| {
            let (function, file) = (self.function, self.files[&file]);
            self.node(&format!(
                "!DILexicalBlockFile(scope: !{function}, file: !{file}, discriminator: 0)"
            ))
        });
        self.scopes.insert(file, scope);
        let column = column.min(u16::MAX.into());
        let node = format!("!DILocation(line: {line}, column: {column}, scope: !{scope})");
        format!(", !dbg !{}", self.node(&node))
    }

    pub fn into_text(self) -> String {
        self.text
    }
}

fn file(path: &str) -> String {
    format!("!DIFile(filename: \"{}\", directory: \"\")", escaped(path))
}
