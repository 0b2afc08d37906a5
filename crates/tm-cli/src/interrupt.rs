//! Ctrl-C and SIGTERM, held back while a command puts its work in order. They always end the program.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{io, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

const POLL: Duration = Duration::from_millis(50);
/// Signals this close together count as one: `timeout` sends its own to the program and again to its group.
const ECHO: Duration = Duration::from_secs(1);

/// The number of the signal that was held back, or 0.
static PENDING: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static RELEASED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Holds back the first signal until the program ends, or until the `limit` has passed. A second one acts at once.
pub fn hold(limit: Option<Duration>) -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, Arc::clone(&RELEASED))?;
        flag::register_usize(signal, Arc::clone(&PENDING), signal as usize)?;
    }
    let count_down = move || {
        while !is_pending() {
            thread::sleep(POLL);
        }
        thread::sleep(ECHO);
        release();
        if let Some(limit) = limit {
            thread::sleep(limit.saturating_sub(ECHO));
            deliver();
        }
    };
    thread::Builder::new().spawn(count_down).map(drop)
}

pub fn is_pending() -> bool {
    PENDING.load(Ordering::SeqCst) != 0
}

/// Lets any later signal act at once.
pub fn release() {
    RELEASED.store(true, Ordering::SeqCst);
}

/// Ends the program by the pending signal, if there is one. A shell leaves its loop or script only then.
pub fn deliver() {
    release();
    if let signal @ 1.. = PENDING.load(Ordering::SeqCst) {
        _ = low_level::emulate_default_handler(signal as i32);
    }
}
