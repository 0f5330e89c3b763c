//! Whether a binary can run in Gradescope's default image, Ubuntu 22.04 on x86-64, going by its bytes.

/// The image has glibc 2.35.
const GLIBC_MINOR: u32 = 35;
const LOADER: &[u8] = b"/lib64/ld-linux-x86-64.so.2";

/// Why it cannot, if it cannot.
pub fn obstacle(binary: &[u8]) -> Option<String> {
    // Byte 7 names the system, and most Linux programs leave it 0.
    if !binary.starts_with(b"\x7fELF") || !matches!(binary.get(7), Some(0 | 3)) {
        return Some("it is not a Linux program".into());
    }
    if !binary[4..].starts_with(&[2, 1]) || number::<2>(binary, 0x12) != Some(0x3e) {
        return Some("it is not built for x86-64".into());
    }
    match loader(binary) {
        None => Some("it is damaged or incomplete".into()),
        Some([]) => None,
        Some(LOADER) => {
            let needed = newest_glibc(binary).filter(|&minor| minor > GLIBC_MINOR);
            needed.map(|minor| format!("it needs glibc 2.{minor}, and the image has 2.{GLIBC_MINOR}"))
        }
        Some(other) => Some(format!("it needs {}, which the image lacks", other.escape_ascii())),
    }
}

/// The path of the dynamic loader that an ELF file asks for. A static binary's is empty.
fn loader(elf: &[u8]) -> Option<&[u8]> {
    const PT_INTERP: usize = 3;
    let (table, entry_size, count) = (number::<8>(elf, 0x20)?, number::<2>(elf, 0x36)?, number::<2>(elf, 0x38)?);
    let mut path: &[u8] = &[];
    for index in 0..count {
        let header = elf.get(table..)?.get(index * entry_size..)?;
        let segment = elf.get(number::<8>(header, 0x08)?..)?.get(..number::<8>(header, 0x20)?)?;
        if number::<4>(header, 0)? == PT_INTERP {
            path = segment.strip_suffix(b"\0")?;
        }
    }
    Some(path)
}

/// A dynamic binary names each version of glibc that it needs, in a string such as `GLIBC_2.17`.
fn newest_glibc(elf: &[u8]) -> Option<u32> {
    let minor = |string: &[u8]| match string.strip_prefix(b"GLIBC_")? {
        b"ABI_DT_RELR" => Some(36),
        version => str::from_utf8(version.strip_prefix(b"2.")?).ok()?.split('.').next()?.parse().ok(),
    };
    elf.split(|&byte| byte == 0).filter_map(minor).max()
}

/// The little-endian number of this many bytes.
fn number<const BYTES: usize>(bytes: &[u8], offset: usize) -> Option<usize> {
    let digits = bytes.get(offset..offset + BYTES)?;
    digits.iter().rev().fold(0, |number: u64, &byte| number << 8 | u64::from(byte)).try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A header, one segment that names the loader if there is one, and some strings.
    fn elf(machine: u8, loader: &str, strings: &str) -> Vec<u8> {
        let mut bytes = vec![0; 120];
        bytes[..6].copy_from_slice(b"\x7fELF\x02\x01");
        let segment = [(64, if loader.is_empty() { 1 } else { 3 }), (72, 120), (96, loader.len() as u8 + 1)];
        for (offset, byte) in [(0x12, machine), (0x20, 64), (0x36, 56), (0x38, 1)].into_iter().chain(segment) {
            bytes[offset] = byte;
        }
        [bytes, format!("{loader}\0{strings}\0").into_bytes()].concat()
    }

    #[test]
    fn only_static_binaries_and_those_for_an_old_enough_glibc_pass() {
        let glibc = str::from_utf8(LOADER).unwrap();
        assert_eq!(obstacle(&elf(0x3e, "", "GLIBC_2.39")), None);
        assert_eq!(obstacle(&elf(0x3e, glibc, "GLIBC_2.2.5\0GLIBC_2.35")), None);
        for (binary, words) in [
            (elf(0x3e, glibc, "GLIBC_2.39\0GLIBC_2.4"), "needs glibc 2.39"),
            (elf(0x3e, "/lib/ld-musl-x86_64.so.1", ""), "ld-musl"),
            (elf(0xb7, "", ""), "not built for x86-64"),
            (elf(0x3e, glibc, "")[..125].into(), "incomplete"),
            (b"MZ\x90".into(), "not a Linux program"),
        ] {
            assert!(obstacle(&binary).is_some_and(|why| why.contains(words)), "{words}");
        }
    }
}
