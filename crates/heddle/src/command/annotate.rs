//! Shows the compiler's decisions on the source that led to them.

use std::collections::HashSet;
use std::fs;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use heddle_compiler::{Backend, KernelInfo};
use heddle_ir::{Location, Module, SecondaryMap, SourceFile, source_name};
use heddle_spmd::{Facts, GroupProgram, GroupSize, RegionReport, Remark};

/// A heading for the kernel and a snippet for each region, in colour. Locations name `module`'s files.
pub fn report(
    info: &KernelInfo,
    facts: Facts,
    assumed_images: &str,
    backend: &Backend,
    group: &GroupProgram,
    module: &Module,
) -> String {
    let (kind, [x, y, z]) = match facts.group_size {
        GroupSize::Exact(size) => ("groups of", size),
        GroupSize::Merged { size, count } => ("merged groups of", [size * count, 1, 1]),
        GroupSize::AtMost(size) => ("groups of at most", size),
        GroupSize::Tile(size) => ("tiles of", size),
    };
    let (name, cpu, bytes) = (source_name(&info.name), backend.cpu.name(), group.memory_size);
    let mut text = format!(
        "kernel {name} on {cpu}: {kind} {x}x{y}x{z}, each with {bytes} bytes of memory\n\n"
    );
    text += assumed_images;
    if facts.strides != info.traits.strides.all_one() {
        text += "Launches whose strides are 1 get other code; `--unit-strides` shows it.\n\n";
    }
    if group.regions.is_empty() {
        text += "No work-item differs from another, so the kernel runs as scalar code.\n\n";
    }
    let sources = Sources::read(module);
    for (index, region) in group.regions.iter().enumerate() {
        text += &sources.render(index, region);
        text += "\n\n";
    }
    text
}

/// The files that locations point into. One that cannot be read is empty.
struct Sources<'a> {
    module: &'a Module,
    texts: SecondaryMap<SourceFile, String>,
}

impl<'a> Sources<'a> {
    fn read(module: &'a Module) -> Self {
        let mut texts = SecondaryMap::new();
        for (file, path) in &module.files {
            texts[file] = String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
        }
        Sources { module, texts }
    }

    fn render(&self, index: usize, region: &RegionReport) -> String {
        let RegionReport { width, interleave, .. } = region;
        let title = format!("width {width}, interleave {interleave}");
        let mut marks = vec![(region.location, AnnotationKind::Context, "starts here".to_owned())];
        for remark in &region.remarks {
            marks.push((remark.location, AnnotationKind::Primary, remark.to_string()));
            if let Some(place) = remark.location.filter(|&place| Some(place) != remark.cause) {
                let label = format!("varies from here on, which affects line {}", place.line);
                marks.extend(
                    remark.cause.map(|cause| (Some(cause), AnnotationKind::Context, label)),
                );
            }
        }
        let mut seen = HashSet::new();
        marks.retain(|(place, _, label)| seen.insert((*place, label.clone())));

        let level = Level::NOTE.with_name(format!("region {index}"));
        let mut group = Group::with_title(level.primary_title(title));
        for (file, path) in &self.module.files {
            let within = marks.iter().filter(|(place, ..)| place.is_some_and(|at| at.file == file));
            let annotations: Vec<_> = within
                .filter_map(|(place, kind, label)| {
                    Some(kind.span(self.span((*place)?)?).label(label))
                })
                .collect();
            if !annotations.is_empty() {
                let snippet = Snippet::source(&self.texts[file]).path(path);
                group = group.element(snippet.annotations(annotations));
            }
        }
        let placeless =
            region.remarks.iter().filter(|n| n.location.and_then(|at| self.span(at)).is_none());
        let why_scalar = region.why_scalar.iter().map(|reason| format!("width 1 because {reason}"));
        let remarks = placeless.map(Remark::to_string).chain(why_scalar);
        let group = group.elements(remarks.map(|remark| Level::NOTE.message(remark)));
        Renderer::styled().render(&[group])
    }

    /// The bytes of the word or the sign at `location`.
    fn span(&self, location: Location) -> Option<std::ops::Range<usize>> {
        let mut lines = self.texts[location.file].split_inclusive('\n');
        let before = lines.by_ref().take(location.line.checked_sub(1)? as usize);
        let line_start: usize = before.map(str::len).sum();
        let line = lines.next()?.trim_end();
        let column = line.floor_char_boundary(location.column.saturating_sub(1) as usize);
        let rest = &line[column..];
        let word =
            rest.len() - rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_').len();
        let start = line_start + column;
        Some(start..start + rest.ceil_char_boundary(word.max(1)))
    }
}
