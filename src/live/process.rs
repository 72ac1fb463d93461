//! Child processes that never outlive zdiag, with their output capped.

use std::io::{self, Read};
use std::path::PathBuf;
use std::process::{ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::base::{Machine, Program, ScopeFilter};
use crate::launch::Invocation;

const POLL: Duration = Duration::from_millis(4);
/// How long a process gets to tidy up before it is killed.
const GRACE: Duration = Duration::from_millis(500);
const STDERR_BYTES: usize = 64 << 10;
/// The longest wait that Node's timers allow, which is also safe to add to any clock.
const LONGEST_WAIT_MS: u64 = i32::MAX as u64;
const INTERRUPTED: i32 = 130;

type ChildProcess = Arc<Mutex<Box<dyn ChildWrapper>>>;

/// What Ctrl-C must clear away.
struct Leftovers {
    children: Vec<ChildProcess>,
    folders: Vec<PathBuf>,
}

static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers { children: Vec::new(), folders: Vec::new() });

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn leftovers() -> MutexGuard<'static, Leftovers> {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        _ = ctrlc::set_handler(|| {
            // The lock is held to the end, so that nothing new starts and no result is printed.
            let leftovers = lock(&LEFTOVERS);
            end(&leftovers.children);
            leftovers.folders.iter().for_each(|folder| _ = std::fs::remove_dir_all(folder));
            std::process::exit(INTERRUPTED);
        });
    });
    lock(&LEFTOVERS)
}

/// A temporary folder that goes away on Ctrl-C too.
pub fn scratch_folder() -> io::Result<tempfile::TempDir> {
    let mut leftovers = leftovers();
    let folder = tempfile::Builder::new().prefix("zdiag-").tempdir()?;
    leftovers.folders.push(folder.path().to_owned());
    Ok(folder)
}

pub fn after(milliseconds: u64) -> Instant {
    Instant::now() + Duration::from_millis(milliseconds.min(LONGEST_WAIT_MS))
}

/// Asks again and again until there is an answer or the time is up.
fn poll<T>(deadline: Instant, mut ask: impl FnMut() -> Option<T>) -> Option<T> {
    loop {
        match ask() {
            None if Instant::now() < deadline => thread::sleep(POLL),
            answer => return answer,
        }
    }
}

/// Ends each child's whole process group, or on Windows its job.
fn end(children: &[ChildProcess]) {
    const SIGTERM: i32 = 15;
    let have_exited =
        || children.iter().all(|child| !matches!(lock(child).try_wait(), Ok(None))).then_some(());
    if cfg!(unix) {
        children.iter().for_each(|child| signal(child, SIGTERM));
        poll(Instant::now() + GRACE, have_exited);
    }
    children.iter().for_each(|child| _ = lock(child).start_kill());
    poll(Instant::now() + GRACE, have_exited);
}

#[cfg_attr(not(unix), expect(unused_variables))]
fn signal(child: &ChildProcess, number: i32) {
    #[cfg(unix)]
    drop(lock(child).signal(number));
}

/// The error says in a few words why it cannot start.
pub fn start(invocation: &Invocation, machine: &Machine) -> Result<Process, String> {
    const NOT_A_BINARY: i32 = 8;
    // Starting a program means looking at this machine, whatever the scope.
    let mut machine = machine.clone();
    machine.scope = ScopeFilter::All;
    if !machine.is_folder(&invocation.cwd) {
        return Err(tr!("its working folder does not exist", "工作目录不存在"));
    }
    let program =
        match machine.program(&invocation.program, &invocation.cwd, invocation.environment.get("PATH")) {
            Program::Found(path) => path,
            Program::NotExecutable(_) => {
                return Err(tr!("its program is not executable", "程序没有执行权限"));
            }
            Program::Missing | Program::Unknown => return Err(tr!("its program is not found", "找不到程序")),
        };
    let started = match spawn(invocation, Command::new(&program)) {
        // `execvp` hands a script without `#!` to the shell.
        Err(error) if cfg!(unix) && error.raw_os_error() == Some(NOT_A_BINARY) => {
            let mut shell = Command::new("/bin/sh");
            shell.arg(&program);
            spawn(invocation, shell)
        }
        started => started,
    };
    started.map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            tr!("the interpreter on its `#!` line is not found", "找不到 `#!` 行指定的解释器")
        }
        _ => error.to_string(),
    })
}

fn spawn(invocation: &Invocation, mut command: Command) -> io::Result<Process> {
    for argument in &invocation.arguments {
        match invocation.verbatim {
            #[cfg(windows)]
            true => std::os::windows::process::CommandExt::raw_arg(&mut command, argument),
            _ => command.arg(argument),
        };
    }
    command.current_dir(&invocation.cwd).env_clear().envs(invocation.environment.variables.iter().cloned());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);

    let mut leftovers = leftovers();
    let mut child = command.spawn()?;
    let (stdin, stdout) = (child.stdin().take(), child.stdout().take());
    let stderr = Capture::start(child.stderr().take(), Keep::Last(STDERR_BYTES));
    let child = Arc::new(Mutex::new(child));
    leftovers.children.push(child.clone());
    Ok(Process { child, stdin, stdout, stderr })
}

/// Dropping it ends the child and everything that the child started.
pub struct Process {
    child: ChildProcess,
    pub stdin: Option<ChildStdin>,
    pub stdout: Option<ChildStdout>,
    pub stderr: Capture,
}

impl Process {
    pub fn exit_by(&self, deadline: Instant) -> Option<ExitStatus> {
        poll(deadline, || lock(&self.child).try_wait().ok().flatten())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        end(std::slice::from_ref(&self.child));
        leftovers().children.retain(|other| !Arc::ptr_eq(other, &self.child));
    }
}

pub fn describe_exit(status: ExitStatus) -> String {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return tr!("killed by signal {signal}", "被信号 {signal} 终止");
    }
    tr!("exit {}", "退出码 {}", status.code().unwrap_or_default())
}

#[derive(Clone, Copy)]
pub enum Keep {
    First(usize),
    Last(usize),
}

/// Drains a pipe, so that its writer never blocks, and keeps a bounded part.
pub struct Capture {
    bytes: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Capture {
    pub fn start(pipe: Option<impl Read + Send + 'static>, keep: Keep) -> Self {
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let kept = bytes.clone();
        let reader = thread::spawn(move || {
            let Some(mut pipe) = pipe else { return };
            let mut chunk = [0; 16 << 10];
            while let Ok(length @ 1..) = pipe.read(&mut chunk) {
                let mut kept = lock(&kept);
                kept.extend_from_slice(&chunk[..length]);
                let total = kept.len();
                match keep {
                    Keep::First(most) => kept.truncate(most),
                    Keep::Last(most) => _ = kept.drain(..total.saturating_sub(most)),
                }
            }
        });
        Self { bytes, reader }
    }

    pub fn closes_by(&self, deadline: Instant) -> bool {
        poll(deadline, || self.reader.is_finished().then_some(())).is_some()
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&lock(&self.bytes)).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn captures_keep_one_end_of_a_long_stream() {
        let kept = |keep| {
            let capture = Capture::start(Some(io::Cursor::new(format!("ab{}yz", "-".repeat(99_999)))), keep);
            assert!(capture.closes_by(after(LONGEST_WAIT_MS)));
            capture.text()
        };
        assert_eq!([Keep::First(3), Keep::Last(3)].map(kept), ["ab-", "-yz"]);
    }
}
