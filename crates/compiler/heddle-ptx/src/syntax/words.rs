//! The words that an instruction's name is made of, apart from types.

macro_rules! words {
    ($(#[$doc:meta])* $name:ident: $($word:ident $spelling:literal)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($word),*
        }

        impl $name {
            pub fn parse(spelling: &str) -> Option<Self> {
                match spelling {
                    $($spelling => Some(Self::$word),)*
                    _ => None,
                }
            }

            pub fn spelling(self) -> &'static str {
                match self {
                    $(Self::$word => $spelling),*
                }
            }
        }
    };
}

words! {
    /// The first word.
    Opcode:
    Add "add" Addc "addc" Sub "sub" Subc "subc" Mul "mul" Mad "mad" Madc "madc" Mul24 "mul24"
    Mad24 "mad24" Sad "sad" Div "div" Rem "rem" Abs "abs" Neg "neg" Min "min" Max "max"
    Dp2a "dp2a" Dp4a "dp4a"

    Fma "fma" Rcp "rcp" Sqrt "sqrt" Rsqrt "rsqrt" Sin "sin" Cos "cos" Lg2 "lg2" Ex2 "ex2"
    Tanh "tanh" Copysign "copysign" Testp "testp"

    And "and" Or "or" Xor "xor" Not "not" Cnot "cnot" Lop3 "lop3" Shl "shl" Shr "shr" Shf "shf"
    Popc "popc" Clz "clz" Brev "brev" Bfind "bfind" Fns "fns" Bfe "bfe" Bfi "bfi" Bmsk "bmsk"
    Szext "szext" Prmt "prmt"

    Mov "mov" Cvt "cvt" Set "set" Setp "setp" Selp "selp" Slct "slct"

    Vadd "vadd" Vsub "vsub" Vabsdiff "vabsdiff" Vmin "vmin" Vmax "vmax" Vset "vset" Vshl "vshl"
    Vshr "vshr" Vmad "vmad"
    Vadd2 "vadd2" Vsub2 "vsub2" Vabsdiff2 "vabsdiff2" Vmin2 "vmin2" Vmax2 "vmax2" Vset2 "vset2"
    Vavrg2 "vavrg2"
    Vadd4 "vadd4" Vsub4 "vsub4" Vabsdiff4 "vabsdiff4" Vmin4 "vmin4" Vmax4 "vmax4" Vset4 "vset4"
    Vavrg4 "vavrg4"

    Cvta "cvta" Isspacep "isspacep" Ld "ld" Ldu "ldu" St "st" Atom "atom" Red "red" Cp "cp"
    Membar "membar" Fence "fence" Mbarrier "mbarrier" Prefetch "prefetch" Prefetchu "prefetchu"
    Applypriority "applypriority" Discard "discard" Createpolicy "createpolicy"

    Shfl "shfl" Vote "vote" Activemask "activemask" Match "match" Redux "redux" Bar "bar"
    Barrier "barrier" Bra "bra" Exit "exit" Trap "trap" Brkpt "brkpt" Nanosleep "nanosleep"
    Brx "brx" Call "call" Ret "ret" Pmevent "pmevent"

    Mma "mma" Ldmatrix "ldmatrix" Movmatrix "movmatrix"

    Tex "tex" Tld4 "tld4" Txq "txq" Suld "suld" Sust "sust" Suq "suq"
}

words! {
    /// A word after a dot. `Right` also stands for red, and `Blue` for plain bits.
    Modifier:
    Lo "lo" Hi "hi" Wide "wide" Cc "cc" Sat "sat" Satfinite "satfinite" Relu "relu" Ftz "ftz"
    Noftz "noftz" Approx "approx" Full "full" KeepNan "NaN" Pack "pack"
    Rn "rn" Rz "rz" Rm "rm" Rp "rp" Rna "rna" Rni "rni" Rzi "rzi" Rmi "rmi" Rpi "rpi"

    Left "l" Right "r" Wrap "wrap" Clamp "clamp" Shiftamt "shiftamt" Po "po" Shr7 "shr7"
    Shr15 "shr15" F4e "f4e" B4e "b4e" Rc8 "rc8" Rc16 "rc16" Ecl "ecl" Ecr "ecr"

    Eq "eq" Ne "ne" Lt "lt" Le "le" Gt "gt" Ge "ge" Ls "ls" Hs "hs" Equ "equ" Neu "neu" Ltu "ltu"
    Leu "leu" Gtu "gtu" Geu "geu" Num "num" Nan "nan"
    Finite "finite" Infinite "infinite" Number "number" Notanumber "notanumber" Normal "normal"
    Subnormal "subnormal"

    Add "add" And "and" Or "or" Xor "xor" Min "min" Max "max" Inc "inc" Dec "dec" Exch "exch"
    Cas "cas" Popc "popc"

    Global "global" Shared "shared" SharedCta "shared::cta" SharedCluster "shared::cluster"
    Local "local" Const "const" Param "param" ParamEntry "param::entry" ParamFunc "param::func"
    To "to" V2 "v2" V4 "v4" V8 "v8"
    Cta "cta" Cluster "cluster" Gpu "gpu" Gl "gl" Sys "sys" Proxy "proxy" Alias "alias"
    Weak "weak" Volatile "volatile" Mmio "mmio" Relaxed "relaxed" Acquire "acquire"
    Release "release" AcqRel "acq_rel" Sc "sc"

    Ca "ca" Cg "cg" Cs "cs" Lu "lu" Cv "cv" Wb "wb" Wt "wt" Nc "nc" L1 "L1" L2 "L2"
    L1Normal "L1::evict_normal" L1Unchanged "L1::evict_unchanged" L1First "L1::evict_first"
    L1Last "L1::evict_last" L1NoAllocate "L1::no_allocate"
    L2Normal "L2::evict_normal" L2Unchanged "L2::evict_unchanged" L2First "L2::evict_first"
    L2Last "L2::evict_last" Fetch64 "L2::64B" Fetch128 "L2::128B" Fetch256 "L2::256B"
    CacheHint "L2::cache_hint" Range "range" Fractional "fractional" Cvt "cvt"

    Async "async" CommitGroup "commit_group" WaitGroup "wait_group" WaitAll "wait_all"
    Mbarrier "mbarrier" Noinc "noinc" Init "init" Inval "inval" Arrive "arrive"
    ArriveDrop "arrive_drop" NoComplete "noComplete" TestWait "test_wait" TryWait "try_wait"
    Parity "parity" PendingCount "pending_count"

    Sync "sync" Aligned "aligned" Warp "warp" Red "red" Up "up" Down "down" Bfly "bfly" Idx "idx"
    Ballot "ballot" Any "any" All "all" Uni "uni" Mask "mask"

    M8n8 "m8n8" M8n8k4 "m8n8k4" M8n8k16 "m8n8k16" M16n8k4 "m16n8k4" M16n8k8 "m16n8k8"
    M16n8k16 "m16n8k16" M16n8k32 "m16n8k32" Row "row" Col "col" Trans "trans" X1 "x1" X2 "x2"
    X4 "x4"

    Line "1d" Plane "2d" Volume "3d" Cube "cube" Lines "a1d" Planes "a2d" Cubes "acube" Base "base"
    Level "level" Grad "grad" Green "g" Blue "b" Alpha "a" Trap "trap" Zero "zero" Width "width"
    Height "height" Depth "depth" Levels "num_mipmap_levels"
}
