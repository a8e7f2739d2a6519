//! Standard error: errors that point into the text, warnings, and a line of progress.

use std::io::{IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use fewest::report::{ProgressLine, Terminal};
use fewest::wording::{counted, thousands};
use fewest::{Control, Error, Hint, Progress};
use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;

use super::args::flag;
use super::signals;

/// Work that ends sooner shows no progress.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);
const REFRESH: Duration = Duration::from_millis(100);

/// Nothing can be done about a standard error that cannot be written.
pub fn say(text: &str) {
    let _ = writeln!(std::io::stderr(), "{text}");
}

pub fn warn(warning: &str) {
    say(&format!("warning: {warning}"));
}

/// One of the library's messages, followed by the flags that its hints stand for.
pub fn with_flags(message: &str, hints: &[Hint]) -> String {
    if hints.is_empty() {
        message.into()
    } else {
        format!("{message}; try `{}`", hints.iter().map(flag).join("` or `"))
    }
}

pub fn show_error(error: &Error) {
    let message = with_flags(&error.to_string(), error.hints());
    let mut group = Group::with_title(Level::ERROR.primary_title(&message));
    if let (Some(line), Some((text, bytes))) = (error.line(), error.excerpt().filter(|(_, bytes)| !bytes.is_empty())) {
        group = group.element(Snippet::source(text).line_start(line).annotation(AnnotationKind::Primary.span(bytes)));
    }
    say(&Renderer::plain().render(&[group]));
}

/// Standard output, if it is a terminal.
pub fn terminal() -> Option<Terminal> {
    let term = Some(console::Term::stdout()).filter(console::Term::is_term)?;
    Some(Terminal::new(term.size().1.into(), console::colors_enabled()))
}

pub struct Console {
    control: Control,
    screen: Arc<Mutex<Screen>>,
    shows_progress: bool,
}

#[derive(Default)]
struct Screen {
    /// The place in a batch.
    place: String,
    line: ProgressLine,
    bar: Option<ProgressBar>,
    is_closed: bool,
}

fn lock(screen: &Mutex<Screen>) -> MutexGuard<'_, Screen> {
    screen.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

impl Screen {
    /// Takes the line of progress away, until its next refresh.
    fn clear(&mut self) {
        self.bar.take().inspect(|bar| bar.finish_and_clear());
    }

    fn warn(&mut self, warning: &str) {
        self.clear();
        warn(warning);
    }

    fn follow(&mut self, progress: &Progress<'_>) {
        match *progress {
            Progress::Warning { message: warning, .. } => self.warn(warning),
            Progress::OutOfReach { length, .. } => {
                self.clear();
                say(&format!(
                    "A proof looks out of reach. Ctrl-C prints the best solution so far, of {}; --quick looks for better ones.",
                    counted(length, "move")
                ));
            }
            _ => self.line.follow(progress),
        }
    }
}

impl Console {
    /// Call it once the input is read: from here on Ctrl-C or SIGTERM stops the search, and a second one the process.
    pub fn open(quiet: bool) -> Self {
        let (screen, shows_progress) = (Arc::<Mutex<Screen>>::default(), !quiet && std::io::stderr().is_terminal());
        let shown = screen.clone();
        let control = Control::new().on_progress(move |progress| {
            if shows_progress || matches!(progress, Progress::Warning { .. }) {
                lock(&shown).follow(&progress);
            }
        });
        signals::catch(&control);
        if shows_progress {
            let screen = screen.clone();
            let _ = std::thread::Builder::new().spawn(move || animate(&screen));
        }
        Self { control, screen, shows_progress }
    }

    pub fn control(&self) -> Control {
        self.control.clone()
    }

    pub fn is_interrupted(&self) -> bool {
        self.control.is_cancelled()
    }

    pub fn place(&self, noun: &str, done: usize, all: Option<usize>) {
        if self.shows_progress {
            let mut screen = lock(&self.screen);
            let all = all.map_or(String::new(), |all| format!(" of {}", thousands(all)));
            screen.place = format!("{noun} {}{all}: ", thousands(done + 1));
            screen.line = ProgressLine::searching();
        }
    }

    pub fn status(&self, work: impl FnOnce() -> String) {
        if self.shows_progress {
            lock(&self.screen).line.work = work();
        }
    }

    /// Prints with the line of progress out of the way.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        let mut screen = lock(&self.screen);
        screen.clear();
        print()
    }

    pub fn warn(&self, warning: &str) {
        lock(&self.screen).warn(warning);
    }

    /// Flushes `out` if a person may be watching it.
    pub fn show(&self, out: &mut dyn Write) -> std::io::Result<()> {
        if self.shows_progress { out.flush() } else { Ok(()) }
    }

    /// Prints a remark, but only for a person at a terminal.
    pub fn remark(&self, remark: &str) {
        if self.shows_progress {
            self.aside(|| say(remark));
        }
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        let mut screen = lock(&self.screen);
        screen.is_closed = true;
        screen.clear();
    }
}

fn animate(screen: &Mutex<Screen>) {
    let began = Instant::now();
    std::thread::sleep(PROGRESS_DELAY);
    let style = ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
    loop {
        let mut screen = lock(screen);
        if screen.is_closed {
            return;
        }
        let message = format!("{:.0} s  {}{}", began.elapsed().as_secs_f64(), screen.place, screen.line);
        screen.bar.get_or_insert_with(|| ProgressBar::new_spinner().with_style(style.clone())).set_message(message);
        drop(screen);
        std::thread::sleep(REFRESH);
    }
}
