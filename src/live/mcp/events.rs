//! Server-sent events, as each host frames them.

use std::io::Read;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use sse_core::{SseDecoder, SseEvent};

use super::channel::MESSAGE_BYTES;
use crate::base::Text;
use crate::rules::messages;

/// Large, since a decompressor waits for more input before it hands over what did not fit.
const CHUNK_BYTES: usize = 1 << 20;
const LIMIT: NonZeroUsize = NonZeroUsize::new(MESSAGE_BYTES as usize).unwrap();

/// Passes on each event until the stream ends or `take` breaks. An `Err` is framing that may lose the host an event.
pub fn read<B>(
    mut stream: impl Read,
    is_standard: bool,
    mut take: impl FnMut(Result<SseEvent, Text>) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let mut decoder = SseDecoder::with_limit(LIMIT);
    if !is_standard {
        // Past the start of the stream, a BOM spoils the name of the field that follows it.
        decoder.next(&mut &b"\n"[..]);
    }
    let (mut chunk, mut unread, mut is_first) = (vec![0; CHUNK_BYTES], Vec::new(), true);
    while let Ok(length @ 1..) = stream.read(&mut chunk) {
        unread.extend_from_slice(&chunk[..length]);
        // No host acts on a CR before it has seen whether LF follows.
        let held = unread.pop_if(|last| *last == b'\r');
        if !is_standard {
            if std::mem::take(&mut is_first) && unread.starts_with("\u{feff}".as_bytes()) {
                take(Err(messages::ANSWER_HAS_BOM))?;
            }
            if unread.windows(2).any(|pair| pair[0] == b'\r' && pair[1] != b'\n') {
                take(Err(messages::EVENTS_END_WITH_CR))?;
            }
            unread.retain(|byte| *byte != b'\r');
        }
        let mut rest = unread.as_slice();
        while let Some(event) = decoder.next(&mut rest) {
            take(event.map_err(|_| messages::ANSWER_TOO_LARGE))?;
        }
        unread = Vec::from_iter(held);
    }
    match decoder.next(&mut &b"\n\n"[..]) {
        Some(Ok(SseEvent::Message(_))) if !unread.is_empty() => take(Err(messages::EVENTS_END_WITH_CR)),
        Some(Ok(SseEvent::Message(_))) => take(Err(messages::EVENT_UNFINISHED)),
        _ => ControlFlow::Continue(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_end_may_be_split_between_reads() {
        for is_standard in [true, false] {
            let stream = "data: a\r".as_bytes().chain("\ndata: b\r\n\r".as_bytes()).chain("\n".as_bytes());
            let mut data = Vec::new();
            _ = read(stream, is_standard, |event| {
                let Ok(SseEvent::Message(event)) = event else { return ControlFlow::Break(()) };
                data.push(event.data);
                ControlFlow::Continue(())
            });
            assert_eq!(data, ["a\nb"]);
        }
    }
}
