//! Spellings that nvcc accepts and clang does not.

/// The text as clang wants it, with every other character in its place. `None` if it is so already.
pub fn mend(original: Vec<u8>) -> Option<Vec<u8>> {
    let mut text = original.clone();
    join_chevrons(&mut text);
    drop_device_beside_shared(&mut text);
    (text != original).then_some(text)
}

/// `__device__` adds nothing to `__shared__`, and clang refuses it within a function.
fn drop_device_beside_shared(text: &mut [u8]) {
    const DEVICE: &[u8] = b"__device__";
    const SHARED: &[u8] = b"__shared__";
    for at in 0..text.len() {
        let Some(after) = text[at..].strip_prefix(DEVICE) else { continue };
        let before = text[..at].trim_ascii_end();
        if after.trim_ascii_start().starts_with(SHARED) || before.ends_with(SHARED) {
            text[at..][..DEVICE.len()].fill(b' ');
        }
    }
}

/// Editors put spaces within a launch's `<<<` and `>>>`.
fn join_chevrons(text: &mut [u8]) {
    let mut in_launch = false;
    for at in 0..text.len() {
        let (before, rest) = text.split_at_mut(at);
        let sign = if in_launch { b'>' } else { b'<' };
        let Some(length) = triple(rest, sign) else { continue };
        let is_launch = match in_launch {
            // What closes template arguments is not followed by the kernel's arguments.
            true => rest[length..].trim_ascii_start().starts_with(b"("),
            false => !before.trim_ascii_end().ends_with(b"operator"),
        };
        if is_launch {
            rest[..length].fill(b' ');
            rest[..3].fill(sign);
            in_launch = !in_launch;
        }
    }
}

/// The length of the three signs that `text` starts with, with the blanks between them.
fn triple(text: &[u8], sign: u8) -> Option<usize> {
    if text.first() != Some(&sign) {
        return None;
    }
    let mut visible = text.iter().enumerate().filter(|(_, byte)| !matches!(byte, b' ' | b'\t'));
    (0..3).try_fold(0, |_, _| visible.next().filter(|next| *next.1 == sign).map(|next| next.0 + 1))
}

#[cfg(test)]
mod tests {
    fn mend(text: &str) -> Option<String> {
        super::mend(text.into()).map(|text| String::from_utf8(text).unwrap())
    }

    #[test]
    fn gaps_close_without_moving_anything_else() {
        assert_eq!(mend("k << < a >> 1, b >> > (x);").unwrap(), "k <<<  a >> 1, b >>>  (x);");
        assert_eq!(mend("k<T><<<a, b> > >(x);").unwrap(), "k<T><<<a, b>>>  (x);");
    }

    #[test]
    fn shared_variables_lose_their_device_qualifier() {
        assert_eq!(mend("__device__ __shared__ int a;").unwrap(), "           __shared__ int a;");
        assert_eq!(mend("__device__ int f() { __shared__ int a; }"), None);
    }

    #[test]
    fn operators_and_templates_are_left_alone() {
        assert_eq!(mend("friend S &operator<< <T>(S &, A<B<C<T> > >(x));"), None);
        assert_eq!(mend("k<<<1, 1>>>(x);"), None);
    }
}
