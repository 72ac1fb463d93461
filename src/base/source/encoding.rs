//! Turning bytes into the text that their author saw.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    /// The text is what its author saw, which no host does.
    Utf16,
    /// Not UTF-8 from this offset on; bad bytes read as U+FFFD.
    Other(usize),
}

/// The text of a UTF-16 file, less any byte order mark.
pub fn utf16_units(bytes: &[u8]) -> Option<Vec<u16>> {
    let units = |bytes: &[u8], unit: fn([u8; 2]) -> u16| -> Vec<u16> {
        bytes.as_chunks().0.iter().copied().map(unit).collect()
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => Some(units(rest, u16::from_le_bytes)),
        [0xfe, 0xff, rest @ ..] => Some(units(rest, u16::from_be_bytes)),
        _ if memchr::memchr(0, bytes).is_none() || !bytes.len().is_multiple_of(2) || opens_as_utf8(bytes) => {
            None
        }
        // With no mark, the right order is the one that shows more ASCII.
        _ => [units(bytes, u16::from_be_bytes), units(bytes, u16::from_le_bytes)]
            .into_iter()
            .max_by_key(|units| units.iter().filter(|unit| **unit < 0x80).count())
            .filter(|units| {
                String::from_utf16(units)
                    .is_ok_and(|text| is_text(&text) && (text.is_ascii() || text.contains('\n')))
            }),
    }
}

/// In UTF-16 a NUL comes with the first ASCII character.
fn opens_as_utf8(bytes: &[u8]) -> bool {
    let before_nul = bytes.split(|byte| *byte == 0).next().unwrap_or_default();
    let line = before_nul.split_inclusive(|byte| *byte == b'\n').next().unwrap_or_default();
    line.len() > 1 && str::from_utf8(line).is_ok_and(is_text)
}

fn is_text(text: &str) -> bool {
    !text.contains(|c: char| c.is_control() && !c.is_whitespace())
}

/// The text, its encoding, and whether the bytes are valid UTF-8, as ASCII in UTF-16 is.
pub(super) fn decode(bytes: Vec<u8>) -> (String, Encoding, bool) {
    if let Some(units) = utf16_units(&bytes) {
        return (String::from_utf16_lossy(&units), Encoding::Utf16, str::from_utf8(&bytes).is_ok());
    }
    match encoding_rs::UTF_8.decode_without_bom_handling(&bytes) {
        (text, false) => (text.into(), Encoding::Utf8, true),
        (text, true) => {
            (text.into(), Encoding::Other(encoding_rs::Encoding::utf8_valid_up_to(&bytes)), false)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn utf16_needs_no_mark() {
        for text in ["# Rules\r\n", "规则\r\n使用 pnpm\r\n", "{}"] {
            for unit in [u16::to_le_bytes, u16::to_be_bytes] {
                let (read, encoding, _) = decode(text.encode_utf16().flat_map(unit).collect());
                assert_eq!((read.as_str(), encoding), (text, Encoding::Utf16));
            }
        }
    }

    #[test]
    fn a_mixture_or_a_binary_is_not_utf16() {
        for bytes in [&b"# Rules\nU\0s\0"[..], b"\x7fELF\x02\x01\x01\0\0\0", b"a\0\0\0b\0\0\0"] {
            assert_eq!(utf16_units(bytes), None);
        }
    }
}
