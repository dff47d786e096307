//! The lists of LLVM's passes that the clean-up runs.

/// `keep-loops` stops a divergent inner loop from being merged into a loop with barriers.
pub const SIMPLIFY: &str = "sroa,early-cse,simplifycfg<keep-loops;no-switch-to-lookup>";
pub const FINISH: &str =
    "sccp,instsimplify,simplifycfg<keep-loops;no-switch-to-lookup>,early-cse<memssa>,adce";
