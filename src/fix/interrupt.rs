//! Putting off Ctrl+C while files are being changed, so that a run can clean up after itself.

use std::sync::Once;
use std::sync::atomic::{AtomicU8, Ordering};

/// The status that a shell gives a program ended by Ctrl+C.
const EXIT_STATUS: i32 = 130;

const IDLE: u8 = 0;
const DEFERRING: u8 = 1;
const REQUESTED: u8 = 2;

static STATE: AtomicU8 = AtomicU8::new(IDLE);

/// While it lives, the first Ctrl+C or request to terminate is only noted. A second ends the process.
pub struct Deferred(());

impl Deferred {
    pub fn new() -> Self {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| {
            _ = ctrlc::set_handler(|| {
                if STATE.swap(REQUESTED, Ordering::SeqCst) != DEFERRING {
                    std::process::exit(EXIT_STATUS);
                }
            });
        });
        STATE.store(DEFERRING, Ordering::SeqCst);
        Self(())
    }

    pub fn is_requested(&self) -> bool {
        STATE.load(Ordering::SeqCst) == REQUESTED
    }
}

impl Drop for Deferred {
    fn drop(&mut self) {
        STATE.store(IDLE, Ordering::SeqCst);
    }
}
