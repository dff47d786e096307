//! nvcc accepts spaces within a launch's `<<<` and `>>>`, where editors put them. clang does not.

/// Closes those gaps and keeps every other character in its place. `None` if there are none.
pub fn join(original: Vec<u8>) -> Option<Vec<u8>> {
    let mut text = original.clone();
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
    (text != original).then_some(text)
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
    fn join(text: &str) -> Option<String> {
        super::join(text.into()).map(|text| String::from_utf8(text).unwrap())
    }

    #[test]
    fn gaps_close_without_moving_anything_else() {
        assert_eq!(join("k << < a >> 1, b >> > (x);").unwrap(), "k <<<  a >> 1, b >>>  (x);");
        assert_eq!(join("k<T><<<a, b> > >(x);").unwrap(), "k<T><<<a, b>>>  (x);");
    }

    #[test]
    fn operators_and_templates_are_left_alone() {
        assert_eq!(join("friend S &operator<< <T>(S &, A<B<C<T> > >(x));"), None);
        assert_eq!(join("k<<<1, 1>>>(x);"), None);
    }
}
