use std::fs;

use crate::Scratch;

const COPY: &str = "kernel void copy(global const short *from, global short *to) {
    to[get_global_id(0)] = from[get_global_id(0)];
}";

fn npy(descr: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {descr}, 'fortran_order': {fortran}, 'shape': {shape}, }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), data].concat()
}

#[test]
fn any_order_of_elements_and_of_bytes_is_read_rightly() {
    let scratch = Scratch::new();
    scratch.write("copy.cl", COPY);
    for file in [
        npy("'<i2'", "False", "(2, 3)", &[1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0]),
        npy("'<i2'", "True", "(2, 3)", &[1, 0, 4, 0, 2, 0, 5, 0, 3, 0, 6, 0]),
        npy("'>i2'", "True", "(2, 1, 3)", &[0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 0, 6]),
    ] {
        let ran = scratch.write("a.npy", file).heddle("run copy.cl --global 6 a.npy zeros:6");
        assert_eq!(ran.output(), "to = [1, 2, 3, 4, 5, 6]\n");
    }
}

#[test]
fn other_files_are_refused_with_the_cause() {
    let scratch = Scratch::new();
    scratch.write("copy.cl", COPY);
    for (file, cause) in [
        (npy("'<f8'", "False", "(1,)", &[0; 8]), "the array holds float64, not int16"),
        (npy("[('a', '<i2')]", "False", "(1,)", &[0; 2]), "the array holds records"),
        (npy("'<i2'", "False", "(99999999999,)", &[0; 2]), "too short for the shape"),
        (b"1,2,3\n".to_vec(), "not a .npy file"),
    ] {
        scratch
            .write("a.npy", file)
            .heddle("run copy.cl --global 1 a.npy zeros:1")
            .fails_with(cause);
    }
}

#[test]
fn a_saved_array_keeps_its_shape_and_type() {
    let scratch = Scratch::new();
    scratch.write("copy.cl", COPY);
    let ran = scratch.heddle("run copy.cl --global 4 range:4 zeros:2x2 --save to=to.npy");
    assert_eq!(ran.output(), "");
    let saved = fs::read(scratch.path("to.npy")).unwrap();
    let file = npyz::NpyFile::new(&saved[..]).unwrap();
    assert_eq!(file.shape(), [2, 2]);
    assert_eq!(file.into_vec::<i16>().unwrap(), [0, 1, 2, 3]);
}

#[test]
fn a_struct_comes_from_a_record() {
    let source = "typedef struct { short a, b; } pair;
        kernel void k(pair one, global const pair *many, global int *out) { *out = one.b - many->a; }";
    let scratch = Scratch::new();
    scratch.write("pair.npy", npy("[('a', '<i2'), ('b', '<i2')]", "False", "(1,)", &[2, 0, 9, 0]));
    let ran = scratch.write("k.cl", source).heddle("run k.cl --global 1 pair.npy pair.npy 0");
    assert_eq!(ran.output(), "out = [7]\n");
}
