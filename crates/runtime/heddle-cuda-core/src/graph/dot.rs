//! A graph in Graphviz's language.

use super::node::Operation;
use super::table::Graphs;
use crate::command::Command;
use crate::error::Result;
use crate::handle::GraphId;

impl Graphs {
    /// With `is_detailed`, the nodes show their parameters.
    pub fn to_dot(&self, graph: GraphId, is_detailed: bool) -> Result<String> {
        Ok(format!("digraph dot {{\n{}}}\n", self.cluster(graph, is_detailed)?))
    }

    fn cluster(&self, graph: GraphId, is_detailed: bool) -> Result<String> {
        let mut text = format!("subgraph cluster_{:x} {{\n", graph.0);
        for (id, node) in &self.graph(graph)?.nodes {
            let mut label = format!("{:?}", node.operation.kind());
            match &node.operation {
                Operation::Child(child) => {
                    text += &self.cluster(*child, is_detailed)?;
                    label += &format!("\\ncluster_{:x}", child.0);
                }
                Operation::Command(command) => {
                    if let Command::Launch(launch) = command {
                        label += &format!("\\n{}", launch.function().name().to_string_lossy());
                    }
                    if is_detailed && let Some(details) = details(command) {
                        label += &format!("\\n{details}");
                    }
                }
            }
            text += &format!("node_{:x} [label=\"{label}\"];\n", id.0);
        }
        for (from, to) in self.edges(graph)? {
            text += &format!("node_{:x} -> node_{:x};\n", from.0, to.0);
        }
        Ok(text + "}\n")
    }
}

fn details(command: &Command) -> Option<String> {
    Some(match command {
        Command::Empty => return None,
        Command::Launch(launch) => {
            let shape = launch.shape();
            format!("grid {:?}, block {:?}, {} shared bytes", shape.grid, shape.block, shape.shared)
        }
        Command::Routine(routine) => format!("{} steps of a library", routine.steps),
        Command::Copy(copy) => format!("{} bytes", copy.bytes()),
        Command::Fill(fill) => {
            let fill = fill.params();
            format!("{} x {} of {:#x} at {:#x}", fill.height, fill.width, fill.value, fill.start)
        }
        Command::Host(call) => format!("{:p}({:#x})", call.function, call.data),
        Command::Words(batch) => format!("{} operations", batch.len()),
        Command::Record(event) | Command::Wait(event) => format!("event {:#x}", event.id.0),
        Command::Allocate(block) | Command::Free(block) => {
            format!("{} bytes at {:#x}", block.size(), block.start())
        }
    })
}
