//! Writing JSON that is safe for a terminal and survives a redirection on Windows.

use std::io::{self, BufWriter, IsTerminal, Write};

use serde::Serialize;

use crate::base::{is_unprintable, threads};

const BUFFER_BYTES: usize = 64 << 10;
/// Blocks of this size are checked for plain ASCII in a few instructions.
const BLOCK_BYTES: usize = 64;
/// So many items of a long list are held as text at a time.
const BATCH_ITEMS: usize = 512;
const USUAL_ITEM_BYTES: usize = 1_024;

/// Writes a value that is bound for standard output.
pub fn write_value(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    let mut out = Escaping::buffered(out);
    serde_json::to_writer_pretty(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}

/// As [`write_value`], for an object whose long lists are left empty, to be filled in by several threads.
pub struct ObjectWriter<'w> {
    out: BufWriter<Escaping<'w>>,
    /// What is still to be written of the object.
    rest: String,
}

impl<'w> ObjectWriter<'w> {
    pub fn new(out: &'w mut dyn Write, object: &impl Serialize) -> io::Result<Self> {
        Ok(Self { out: Escaping::buffered(out), rest: serde_json::to_string_pretty(object)? })
    }

    /// Writes the object up to the list under `key`, and `items` as that list.
    pub fn list<T: Sync, Item: Serialize>(
        &mut self,
        key: &str,
        items: &[T],
        convert: impl Fn(&T) -> Item + Sync,
    ) -> io::Result<()> {
        const NESTED: [&str; 2] = ["[\n  [", "\n  ]\n]"];
        let opening = format!("\n  \"{key}\": [");
        let start = self.rest.find(&opening).expect("the object has the key") + opening.len();
        self.out.write_all(self.rest.drain(..start).as_str().as_bytes())?;
        // A list in a list is indented as one in an object is.
        let nested = |run: &[T]| {
            let mut text = Vec::with_capacity(run.len() * USUAL_ITEM_BYTES);
            serde_json::to_writer_pretty(&mut text, &[Vec::from_iter(run.iter().map(&convert))])
                .map(|()| text)
        };
        for (index, run) in
            items.chunks(BATCH_ITEMS).flat_map(|batch| threads::map_runs(batch, nested)).enumerate()
        {
            let (comma, run) = (if index == 0 { "" } else { "," }, run?);
            self.out.write_all(comma.as_bytes())?;
            self.out.write_all(&run[NESTED[0].len()..run.len() - NESTED[1].len()])?;
        }
        self.out.write_all(if items.is_empty() { b"" } else { b"\n  " })
    }

    pub fn finish(mut self) -> io::Result<()> {
        writeln!(self.out, "{}", self.rest)?;
        self.out.flush()
    }
}

/// Writes some characters of JSON's strings as `\u` escapes.
struct Escaping<'w> {
    out: &'w mut dyn Write,
    is_escaped: fn(char) -> bool,
}

impl<'w> Escaping<'w> {
    fn buffered(out: &'w mut dyn Write) -> BufWriter<Self> {
        // Windows PowerShell decodes what is redirected in the console's code page, which only ASCII survives.
        let is_escaped = if io::stdout().is_terminal() { is_unprintable } else { |c| c > '~' };
        BufWriter::with_capacity(BUFFER_BYTES, Self { out, is_escaped })
    }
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
    use serde_json::json;

    use super::*;

    #[test]
    fn a_shared_list_is_written_as_a_plain_one() {
        for count in [0, 1, 100, BATCH_ITEMS + 1] {
            let (numbers, item) =
                (Vec::from_iter(0..count), |number: &usize| json!({"规": [number], "a": []}));
            let object =
                |list| json!({"first": {"list": []}, "list": list, "next": list, "last": "\n  \"list\": ["});
            let (mut shared, mut plain) = (Vec::new(), Vec::new());
            let mut writer = ObjectWriter::new(&mut shared, &object(Vec::new())).unwrap();
            for key in ["list", "next"] {
                writer.list(key, &numbers, item).unwrap();
            }
            writer.finish().unwrap();
            write_value(&mut plain, &object(numbers.iter().map(item).collect())).unwrap();
            assert_eq!(String::from_utf8(shared), String::from_utf8(plain));
        }
    }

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
