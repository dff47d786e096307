//! What all contexts share: limits, preferences, and the work that is under way.

use heddle_cuda_core::{ContextId, Error, require};

use super::context::given_or_current;
use super::status::{finish, require_current};
use crate::boundary::{Out, entry_points, same_as};
use crate::current;
use crate::runtime::device::*;
use crate::runtime::stream::cudaDeviceGetStreamPriorityRange;

same_as! {
    after require_current:
    cuCtxSynchronize = cudaDeviceSynchronize();
    cuCtxGetLimit = cudaDeviceGetLimit(value: Out<usize>, limit: u32);
    cuCtxSetLimit = cudaDeviceSetLimit(limit: u32, value: usize);
    cuCtxGetCacheConfig = cudaDeviceGetCacheConfig(preference: Out<u32>);
    cuCtxSetCacheConfig = cudaDeviceSetCacheConfig(preference: u32);
    cuCtxGetSharedMemConfig = cudaDeviceGetSharedMemConfig(bank_size: Out<u32>);
    cuCtxSetSharedMemConfig = cudaDeviceSetSharedMemConfig(bank_size: u32);
    cuCtxGetStreamPriorityRange =
        cudaDeviceGetStreamPriorityRange(least: Out<i32>, greatest: Out<i32>);
    cuCtxResetPersistingL2Cache = cudaCtxResetPersistingL2Cache();
    cuProfilerStart = cudaProfilerStart();
    cuProfilerStop = cudaProfilerStop();
}

entry_points!(
    fn cuCtxSynchronize_v2(id: ContextId) -> Result {
        given_or_current(id).and_then(|_| cudaDeviceSynchronize())
    }

    /// A device is not its own peer.
    fn cuCtxEnablePeerAccess(peer: ContextId, flags: u32) -> Result {
        require_current().and(current::check(peer)).and(require(flags == 0))?;
        Err(Error::PEER_ACCESS_UNSUPPORTED)
    }

    fn cuCtxDisablePeerAccess(peer: ContextId) -> Result {
        require_current().and(current::check(peer)).and(Err(Error::PEER_ACCESS_NOT_ENABLED))
    }

    fn cuCtxGetExecAffinity(_affinity: Out<[u32; 2]>, _kind: u32) -> Result {
        require_current().and(Err(Error::UNSUPPORTED_EXEC_AFFINITY))
    }
);
