//! The phrases that fit a rule's texts to one case: a `{problem}`, a note or a hint.

/// `NAME: en, zh;` declares a fixed text, and `name(a, b): en, zh;` a function that makes a phrase.
/// `NAME as Variant: en, zh;` declares a phrase that states a [`Fact`](super::Fact) of its finding.
macro_rules! phrases {
    (@one $name:ident ($($value:ident),*) $text:expr) => {
        pub fn $name($($value: impl Into<crate::rules::Value>),*) -> crate::rules::Phrase {
            crate::rules::Phrase { text: $text, values: vec![$((stringify!($value), $value.into())),*], fact: None }
        }
    };
    (@one $name:ident [$fact:ident] $text:expr) => {
        pub const $name: crate::rules::Phrase =
            crate::rules::Phrase { text: $text, values: Vec::new(), fact: Some(crate::rules::Fact::$fact) };
    };
    (@one $name:ident $text:expr) => { pub const $name: crate::base::Text = $text; };
    ($($name:ident $(($($value:ident),*))? $(as $fact:ident)?: $en:literal, $zh:literal;)*) => {
        $(phrases!(@one $name $(($($value),*))? $([$fact])? crate::base::Text($en, $zh));)*
        #[test]
        fn both_languages_use_each_value() {
            $(for text in [$en, $zh] {
                assert!(crate::rules::tests::placeholders(text).eq(&[$($(stringify!($value).into()),*)?].into()), "{text}");
            })*
        }
    };
}

mod advice;
mod encoding;
mod files;
mod hooks;
mod mcp;
mod observed;
mod parts;
mod plugins;
mod previews;
mod probe;
mod prompts;
mod references;
mod releases;
mod replies;
mod values;
mod wire;

pub use self::{
    advice::*, encoding::*, files::*, hooks::*, mcp::*, observed::*, parts::*, plugins::*, previews::*,
    probe::*, prompts::*, references::*, releases::*, replies::*, values::*, wire::*,
};
