//! Writing JSON that is safe for a terminal and survives a redirection on Windows.

use std::io::{self, BufWriter, IsTerminal, Write};

use serde::Serialize;

use crate::base::is_unprintable;

const BUFFER_BYTES: usize = 64 << 10;
/// Blocks of this size are checked for plain ASCII in a few instructions.
const BLOCK_BYTES: usize = 64;

/// Writes a value that is bound for standard output.
pub fn write_value(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    // Windows PowerShell decodes what is redirected in the console's code page, which only ASCII survives.
    let is_escaped = if io::stdout().is_terminal() { is_unprintable } else { |c| c > '~' };
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, Escaping { out, is_escaped });
    serde_json::to_writer_pretty(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}

/// Writes some characters of JSON's strings as `\u` escapes.
struct Escaping<'w> {
    out: &'w mut dyn Write,
    is_escaped: fn(char) -> bool,
}

impl Write for Escaping<'_> {
    /// Neither serde_json nor the buffer splits a character between writes.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_plain = |block: &&[u8]| block.iter().copied().fold(0, u8::max) <= b'~';
        let plain: usize = bytes.chunks(BLOCK_BYTES).take_while(is_plain).map(<[u8]>::len).sum();
        self.out.write_all(&bytes[..plain])?;
        let (text, mut written) = (String::from_utf8_lossy(&bytes[plain..]), 0);
        for (at, character) in text.match_indices(|c| c > '~' && (self.is_escaped)(c)) {
            self.out.write_all(text[written..at].as_bytes())?;
            character.encode_utf16().try_for_each(|unit| write!(self.out, "\\u{unit:04x}"))?;
            written = at + character.len();
        }
        self.out.write_all(text[written..].as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_character_is_damaged_at_the_end_of_a_buffer() {
        let texts: Vec<_> = (0..3_000).map(|count| format!("{}规🚀\n", "a".repeat(count % 97))).collect();
        let (value, mut written) = ((&texts, texts.concat()), Vec::new());
        write_value(&mut written, &value).unwrap();
        assert_eq!(
            serde_json::from_slice::<(Vec<String>, String)>(&written).unwrap(),
            (texts.clone(), value.1)
        );
    }
}
