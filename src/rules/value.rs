//! What fills a `{word}`, kept as it is until the finding is worded.

use std::borrow::Cow;
use std::fmt;
use std::path::PathBuf;

use crate::base::Text;

#[derive(Clone, Debug)]
pub enum Value {
    /// It holds no secret: a key, or a value that is masked already.
    Text(String),
    /// Read from the file at fault, and so subject to its masking.
    Quoted(String),
    Number(f64),
    Path(PathBuf),
    Words(Phrase),
}

/// A text of the catalogue, with values of its own.
#[derive(Clone, Debug)]
pub struct Phrase {
    pub text: Text,
    pub values: Vec<(&'static str, Value)>,
    /// As declared in `messages`. A plain text has none.
    pub name: &'static str,
}

macro_rules! values {
    ($($($source:ty),*: |$value:ident| $made:expr;)*) => {
        $($(impl From<$source> for Value {
            fn from($value: $source) -> Self { $made }
        })*)*
    };
}

values! {
    &str, &&str, String, &String, Cow<'_, str>, &Cow<'_, str>, char, super::RuleId, crate::model::Release, std::io::Error: |text| Self::Text(text.to_string());
    usize, u64, u16, &i64: |number| Self::Number(number.to_owned() as f64);
    f64: |number| Self::Number(number);
    Text: |text| Self::Words(Phrase { text, values: Vec::new(), name: "" });
    Phrase: |phrase| Self::Words(phrase);
}

/// Nothing is the empty text, which adds no sentence.
impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or("".into(), Into::into)
    }
}

/// For text outside a finding, where paths stand in full.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(formatter),
            Self::Quoted(text) => crate::base::source::secrets::mask(text).fmt(formatter),
            Self::Number(number) => number.fmt(formatter),
            Self::Path(path) => path.display().fmt(formatter),
            Self::Words(phrase) => phrase.fmt(formatter),
        }
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value_of = |name: &str| Some(self.values.iter().find(|(known, _)| *known == name)?.1.to_string());
        formatter.write_str(&super::fill(self.text, value_of))
    }
}
