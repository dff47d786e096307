//! Instantiating a graph, updating the result, and launching it.

use heddle_cuda_core::{Error, ExecId, Executable, GraphId, NodeId, Result, require};

use super::status::finish;
use crate::boundary::{Out, entry_points, given};
use crate::process::context;
use crate::stream::Stream;

// The values of `cudaGraphInstantiateFlags`, besides `Executable::AUTO_FREE`.
const UPLOAD: u64 = 2;
const DEVICE_LAUNCH: u64 = 4;
const NODE_PRIORITY: u64 = 8;

/// A `cudaGraphInstantiateParams`.
#[repr(C)]
pub struct InstantiateParams {
    flags: u64,
    upload_stream: Stream,
    error_node: NodeId,
    result: u32,
}

/// A `cudaGraphExecUpdateResultInfo`.
#[repr(C)]
#[derive(Default)]
pub struct UpdateInfo {
    pub result: u32,
    pub node: NodeId,
    from: NodeId,
}

fn instantiate(graph: GraphId, flags: u64) -> Result<ExecId> {
    if flags & DEVICE_LAUNCH != 0 {
        return Err(Error::unsupported("launching graphs from the device"));
    }
    require(flags & !(Executable::AUTO_FREE | NODE_PRIORITY) == 0)?;
    context()?.instantiate(graph, flags)
}

/// An update that is refused still gives `Ok`, with the reason in the result.
pub fn update(exec: ExecId, graph: GraphId) -> Result<UpdateInfo> {
    let context = context()?;
    let result =
        context.with_executable(exec, |exec| Ok(exec.update(&mut context.graphs(), graph)))?;
    let Err(failure) = result else { return Ok(UpdateInfo::default()) };
    let (node, from) = (failure.node.unwrap_or_default(), failure.from.unwrap_or_default());
    Ok(UpdateInfo { result: failure.refusal as u32, node, from })
}

entry_points!(
    fn cudaGraphInstantiate(exec: Out<ExecId>, graph: GraphId, flags: u64) -> Result {
        exec.put_with(|| instantiate(graph, flags))
    }

    fn cudaGraphInstantiateWithFlags(exec: Out<ExecId>, graph: GraphId, flags: u64) -> Result {
        cudaGraphInstantiate(exec, graph, flags)
    }

    fn cudaGraphInstantiateWithParams(
        exec: Out<ExecId>,
        graph: GraphId,
        params: Option<&mut InstantiateParams>,
    ) -> Result {
        let params = given(params)?;
        let result = exec.put_with(|| {
            if params.flags & UPLOAD != 0 {
                context()?.refuse_if_captured(params.upload_stream.id())?;
            }
            instantiate(graph, params.flags & !UPLOAD)
        });
        (params.error_node, params.result) = (NodeId::default(), result.is_err().into());
        result
    }

    fn cudaGraphExecGetFlags(exec: ExecId, flags: Out<u64>) -> Result {
        context()?.with_executable(exec, |exec| flags.put(exec.flags))
    }

    fn cudaGraphExecDestroy(exec: ExecId) -> Result {
        context()?.destroy_executable(exec)
    }

    fn cudaGraphExecUpdate(exec: ExecId, graph: GraphId, info: Out<UpdateInfo>) -> Result {
        let outcome = update(exec, graph)?;
        if outcome.result == 0 {
            return info.put(outcome);
        }
        info.offer(outcome);
        Err(Error::GRAPH_EXEC_UPDATE_FAILURE)
    }

    fn cudaGraphNodeGetEnabled(exec: ExecId, node: NodeId, enabled: Out<u32>) -> Result {
        context()?.with_executable(exec, |exec| enabled.put((*exec.is_enabled(node)?).into()))
    }

    fn cudaGraphNodeSetEnabled(exec: ExecId, node: NodeId, enabled: u32) -> Result {
        context()?.with_executable(exec, |exec| exec.is_enabled(node).map(|on| *on = enabled != 0))
    }

    /// An executable graph lies where it runs already.
    fn cudaGraphUpload(exec: ExecId, stream: Stream) -> Result {
        let context = context()?;
        context.with_executable(exec, |_| context.refuse_if_captured(stream.id()))
    }

    fn cudaGraphLaunch(exec: ExecId, stream: Stream) -> Result {
        context()?.launch_graph(exec, stream.id())
    }
);
