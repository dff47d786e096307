//! Samplers. A kernel gets one as a plain number, so no command needs to keep it alive.

use opencl_sys::*;

use crate::Result;
use crate::boundary::{Answer, HandleType, Properties, Ref};
use crate::context::Context;

pub struct Sampler {
    pub context: Ref<Context>,
    /// The same sampler in OpenCL C's `CLK_*` constants.
    pub bits: u64,
    normalized: bool,
    addressing: cl_addressing_mode,
    filter: cl_filter_mode,
    properties: Properties<u64>,
}

impl HandleType for Sampler {
    const INVALID: cl_int = CL_INVALID_SAMPLER;
}

pub fn create(
    context: Ref<Context>,
    normalized: bool,
    addressing: cl_addressing_mode,
    filter: cl_filter_mode,
) -> Result<Ref<Sampler>> {
    new(context, normalized, addressing, filter, Properties::default())
}

pub fn create_with_properties(
    context: Ref<Context>,
    properties: Properties<u64>,
) -> Result<Ref<Sampler>> {
    let (mut normalized, mut addressing, mut filter) = (true, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
    for pair in properties.pairs().ok_or(CL_INVALID_VALUE)? {
        match pair.map(u32::try_from) {
            [Ok(CL_SAMPLER_NORMALIZED_COORDS), Ok(flag @ (CL_FALSE | CL_TRUE))] => {
                normalized = flag == CL_TRUE;
            }
            [Ok(CL_SAMPLER_ADDRESSING_MODE), Ok(mode)] => addressing = mode,
            [Ok(CL_SAMPLER_FILTER_MODE), Ok(mode)] => filter = mode,
            _ => return Err(CL_INVALID_VALUE),
        }
    }
    new(context, normalized, addressing, filter, properties)
}

fn new(
    context: Ref<Context>,
    normalized: bool,
    addressing: cl_addressing_mode,
    filter: cl_filter_mode,
    properties: Properties<u64>,
) -> Result<Ref<Sampler>> {
    let addressing_bits = match addressing {
        CL_ADDRESS_NONE => 0,
        CL_ADDRESS_CLAMP_TO_EDGE => 2,
        CL_ADDRESS_CLAMP => 4,
        CL_ADDRESS_REPEAT => 6,
        CL_ADDRESS_MIRRORED_REPEAT => 8,
        _ => return Err(CL_INVALID_VALUE),
    };
    let filter_bits = match filter {
        CL_FILTER_NEAREST => 0x10,
        CL_FILTER_LINEAR => 0x20,
        _ => return Err(CL_INVALID_VALUE),
    };
    let bits = u64::from(normalized) | addressing_bits | filter_bits;
    Ok(Ref::new(Sampler { context, bits, normalized, addressing, filter, properties }))
}

pub fn info(sampler: Ref<Sampler>, query: cl_sampler_info, answer: Answer) -> Result {
    match query {
        CL_SAMPLER_REFERENCE_COUNT => answer.uint(sampler.reference_count()),
        CL_SAMPLER_CONTEXT => answer.object(&sampler.context),
        CL_SAMPLER_NORMALIZED_COORDS => answer.flag(sampler.normalized),
        CL_SAMPLER_ADDRESSING_MODE => answer.uint(sampler.addressing),
        CL_SAMPLER_FILTER_MODE => answer.uint(sampler.filter),
        CL_SAMPLER_PROPERTIES => answer.list(&sampler.properties.0),
        _ => Err(CL_INVALID_VALUE),
    }
}
