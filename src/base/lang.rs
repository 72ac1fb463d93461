//! The language that people read, chosen once per process.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};

use super::syntax::paste;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Lang {
    En,
    #[value(alias = "zh-CN", alias = "zh-cn", alias = "zh_CN")]
    Zh,
}

static CHINESE: AtomicBool = AtomicBool::new(false);

impl Lang {
    pub fn of_system() -> Self {
        sys_locale::get_locale().map_or(Self::En, |locale| Self::of_locale(&locale))
    }

    pub fn of_locale(locale: &str) -> Self {
        if locale.to_ascii_lowercase().starts_with("zh") { Self::Zh } else { Self::En }
    }

    pub fn select(self) {
        CHINESE.store(self == Self::Zh, Ordering::Relaxed);
    }

    pub fn current() -> Self {
        if CHINESE.load(Ordering::Relaxed) { Self::Zh } else { Self::En }
    }
}

/// Fixed text in English and Chinese. Both are required, so a missing translation cannot compile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Text(pub &'static str, pub &'static str);

impl Text {
    pub fn get(self) -> &'static str {
        match Lang::current() {
            Lang::En => self.0,
            Lang::Zh => self.1,
        }
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&paste::in_message(self.0, self.get().into()))
    }
}

/// `format!` with an English and a Chinese template. A `zdiag` command in it gets the options that it needs.
macro_rules! tr {
    ($en:literal, $zh:literal $(, $($argument:tt)*)?) => {
        $crate::base::syntax::paste::in_message($en, match $crate::base::lang::Lang::current() {
            $crate::base::lang::Lang::En => format!($en $(, $($argument)*)?),
            $crate::base::lang::Lang::Zh => format!($zh $(, $($argument)*)?),
        })
    };
}

/// Declares an enum with a value beside each variant, the method that gives that value, and `ALL`.
macro_rules! enum_with_words {
    ($(#[$meta:meta])* pub enum $name:ident, $visible:vis fn $method:ident() -> $type:ty {
        $($(#[$own:meta])* $variant:ident => $value:expr,)*
    }) => {
        $(#[$meta])*
        pub enum $name { $($(#[$own])* $variant),* }

        impl $name {
            #[allow(dead_code, reason = "not every enum is gone through")]
            pub const ALL: [Self; [$(Self::$variant),*].len()] = [$(Self::$variant),*];

            $visible fn $method(self) -> $type {
                match self { $(Self::$variant => $value),* }
            }
        }
    };
}

/// Joins the first `most` items, and says how many more there are.
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(most).map(|item| item.as_ref().into()).collect();
    let joined = shown.join(Text(", ", "、").get());
    match items.count() {
        0 => joined,
        rest => tr!("{joined} and {rest} more", "{joined}，另有 {rest} 项"),
    }
}

/// Joins whole sentences: Chinese puts no space between them.
pub fn sentences(first: &str, second: &str) -> String {
    if first.is_empty() || second.is_empty() {
        return format!("{first}{second}");
    }
    tr!("{first} {second}", "{first}{second}")
}

/// Joins any number of sentences.
pub fn paragraph(all: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    all.into_iter().fold(String::new(), |text, more| sentences(&text, more.as_ref()))
}

/// Continues a sentence. Chinese sets a space before a Latin word, and none before a Chinese one.
pub fn append(sentence: &mut String, more: &str) {
    let is_han = |letter: char| ('\u{4e00}'..='\u{9fff}').contains(&letter);
    if sentence.ends_with(is_han) && more.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
        sentence.push(' ');
    } else if more.starts_with(is_han)
        && sentence.strip_suffix(' ').is_some_and(|rest| rest.ends_with(is_han))
    {
        sentence.pop();
    }
    let joins_two_words = |rest: &&str| sentence.ends_with(is_han) && rest.starts_with(is_han);
    let more = more.strip_prefix(' ').filter(joins_two_words).unwrap_or(more);
    sentence.push_str(more);
}

/// A word as it follows a Chinese one, which is with a space if it starts with a Latin letter.
pub fn spaced(word: impl fmt::Display) -> String {
    let word = word.to_string();
    let needs_space = Lang::current() == Lang::Zh && word.starts_with(|c: char| c.is_ascii_alphabetic());
    if needs_space { format!(" {word}") } else { word }
}

pub fn capitalised(mut text: String) -> String {
    text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    text
}

/// A count with its noun: `one` is English singular, `many` the English plural and the Chinese.
pub fn counted(count: usize, one: &str, many: Text) -> String {
    match (Lang::current(), count) {
        (Lang::En, 1) => format!("1 {one}"),
        _ => format!("{count} {many}"),
    }
}

/// A number with its thousands set apart.
pub fn figure(number: usize) -> String {
    match number / 1_000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", figure(thousands), number % 1_000),
    }
}

/// A length of time in the largest unit that reads naturally.
pub fn duration(milliseconds: u64) -> String {
    const UNITS: [(u64, u64, Text); 4] = [
        (172_800_000, 86_400_000, Text("days", "天")),
        (7_200_000, 3_600_000, Text("hours", "小时")),
        (120_000, 60_000, Text("minutes", "分钟")),
        (1_000, 1_000, Text("s", "秒")),
    ];
    let Some((_, size, unit)) = UNITS.iter().find(|(least, ..)| milliseconds >= *least) else {
        return tr!("{milliseconds} ms", "{milliseconds} 毫秒");
    };
    let amount = milliseconds as f64 / *size as f64;
    let rounded = if amount < 10.0 { (amount * 10.0).round() / 10.0 } else { amount.round() };
    format!("{rounded} {unit}")
}

/// How long ago a time was, in whole units. One in the future is just now.
pub fn ago(time: jiff::Timestamp) -> String {
    let minutes = usize::try_from(jiff::Timestamp::now().duration_since(time).as_mins()).unwrap_or(0);
    let length = match (minutes / 1_440, minutes / 60) {
        (1, _) => return tr!("yesterday", "昨天"),
        (0, 0) if minutes == 0 => return tr!("just now", "刚才"),
        (0, 0) => counted(minutes, "minute", Text("minutes", "分钟")),
        (0, hours) => counted(hours, "hour", Text("hours", "小时")),
        (days, _) => counted(days, "day", Text("days", "天")),
    };
    tr!("{length} ago", "{length}前")
}

/// The local time of day, with the date unless that is today.
pub fn clock(time: jiff::Timestamp) -> String {
    let zone = jiff::tz::TimeZone::system();
    let (local, now) = (zone.to_datetime(time), zone.to_datetime(jiff::Timestamp::now()));
    local.strftime(if local.date() == now.date() { "%R" } else { "%F %R" }).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_use_plain_units() {
        let shown = [30, 2_500, 60_000, 5_000_000, 30_000_000].map(duration);
        assert_eq!(shown, ["30 ms", "2.5 s", "60 s", "83 minutes", "8.3 hours"]);
    }

    #[test]
    fn chinese_is_spaced_from_latin_words_only() {
        let joined = [
            ("找不到", "MCP 服务器"),
            ("请编辑 ", "该文件"),
            ("名为 `", "技能"),
            ("Edit ", "技能"),
            ("智能体", " 会"),
        ]
        .map(|(start, more)| {
            let mut sentence = start.to_owned();
            append(&mut sentence, more);
            sentence
        });
        assert_eq!(joined, ["找不到 MCP 服务器", "请编辑该文件", "名为 `技能", "Edit 技能", "智能体会"]);
    }

    #[test]
    fn long_lists_are_cut() {
        assert_eq!(list(["a", "b", "c"], 2), "a, b and 1 more");
    }
}
