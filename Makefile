PREFIX ?= /usr/local
export CARGO_TARGET_DIR ?= $(CURDIR)/target

BUILD_PACKAGES := build-essential clang-22 libclang-22-dev llvm-22-dev libsleef-dev ocl-icd-libopencl1 python3-pip
TEST_PACKAGES := ocl-icd-opencl-dev ccache clinfo cmake gdb libllvm14 libomp-22-dev libopenmpi-dev meson ninja-build openmpi-bin python3-pyopencl
WHEEL_PACKAGES := libomp-22-dev libzstd-dev lld-22 patchelf zlib1g-dev

.PHONY: run build test test-arm lint bench fuzz fuzz-coverage install uninstall deb wheel packages test-packages

## Builds, and runs a matrix product whose result is checked.
run: build
	"$$CARGO_TARGET_DIR/release/examples/matmul"

## Leaves the commands and the libraries in target/release.
build: packages
	cargo build --release --workspace --exclude heddle-fuzz --lib --bins --examples
	@scripts/get-cccl "$$CARGO_TARGET_DIR/release"
	@"$$CARGO_TARGET_DIR/release/heddle-nvcc" --cuda-home >/dev/null

## Runs every test, on an empty code cache. Some tests load the libraries, so those come first.
test: test-packages
	cargo build --workspace
	@scripts/get-cccl "$$CARGO_TARGET_DIR/debug"
	rm -rf "$$CARGO_TARGET_DIR/test-cache"
	XDG_CACHE_HOME="$$(realpath "$$CARGO_TARGET_DIR")/test-cache" cargo test --workspace --no-fail-fast
	XDG_CACHE_HOME="$$(realpath "$$CARGO_TARGET_DIR")/test-cache" scripts/test-python "$$CARGO_TARGET_DIR/debug"

## Runs the tests and COUNT generated kernels for AArch64, in qemu.
test-arm: COUNT ?= 1000
test-arm: packages
	scripts/test-arm $(COUNT)

## Times Heddle beside PoCL and Intel's runtime; see bench/README.md.
bench: build
	@scripts/need-packages python3-venv libclblast1
	bench/all.sh "$$CARGO_TARGET_DIR/release/libheddle_opencl.so" "$$CARGO_TARGET_DIR/bench"

## Checks generated kernels against the interpreter: COUNT in source, and INTERPRETED in IR.
fuzz fuzz-coverage: COUNT ?= 1000
fuzz fuzz-coverage: INTERPRETED ?= 1000
fuzz fuzz-coverage: SEED ?= $(shell date +%s)
fuzz: packages
	cargo build --profile fuzz -p heddle-fuzz -p heddle-nvcc
	scripts/fuzz "$$CARGO_TARGET_DIR/fuzz" $(SEED) $(COUNT) $(INTERPRETED)

## The same, with a report of the lines of heddle-spmd that those kernels reach.
fuzz-coverage: packages
	@scripts/need-packages llvm-22
	scripts/fuzz-coverage "$$CARGO_TARGET_DIR" $(SEED) $(COUNT) $(INTERPRETED)

lint: packages
	cargo fmt --all --check
	cargo clippy --workspace --all-targets -- -D warnings
	@scripts/lint-python

# The scripts get their paths through the environment, where no character is special.
install uninstall: export INSTALL_PREFIX := $(PREFIX)
install uninstall: export DESTDIR := $(DESTDIR)

install: build
	@scripts/install

uninstall:
	@scripts/install --remove

deb: build
	@scripts/make-deb

## Leaves a wheel in target/wheels, for glibc 2.28 and later. ARCH=aarch64 makes the one for Arm.
wheel: export ARCH ?= $(shell uname -m)
wheel: export SYSROOT ?=
wheel: packages
	@scripts/need-packages $(WHEEL_PACKAGES)
	@scripts/make-wheel

packages:
	@command -v cargo >/dev/null || { echo "Heddle needs Rust 1.95 or later: https://rustup.rs"; exit 1; }
	@scripts/need-packages $(BUILD_PACKAGES)

test-packages: packages
	@scripts/need-packages $(TEST_PACKAGES)
