//! Server-sent events.

use std::io::{BufReader, Read};

use super::channel::{self, MESSAGE_BYTES};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Event {
    pub name: String,
    pub data: String,
}

pub fn read(stream: impl Read) -> impl Iterator<Item = Event> {
    let mut lines = channel::lines(BufReader::new(stream));
    std::iter::from_fn(move || {
        let mut event = Event::default();
        while event.data.len() as u64 <= MESSAGE_BYTES {
            let line = lines.next()?;
            let (field, value) = line.split_once(':').unwrap_or((&line, ""));
            let value = value.strip_prefix(' ').unwrap_or(value);
            match field {
                "event" => event.name = value.into(),
                "data" => event.data.extend([value, "\n"]),
                _ if line.is_empty() && event.data.pop().is_some() => return Some(event),
                _ if line.is_empty() => event.name.clear(),
                _ => {}
            }
        }
        None
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn events_join_their_data_and_pass_over_comments() {
        let stream =
            ": hello\r\n\r\nevent: endpoint\r\ndata: /a\r\n\r\nid: 1\ndata:x\ndata: y\n\ndata: unended";
        let event = |name: &str, data: &str| Event { name: name.into(), data: data.into() };
        assert_eq!(read(stream.as_bytes()).collect::<Vec<_>>(), [event("endpoint", "/a"), event("", "x\ny")]);
    }
}
