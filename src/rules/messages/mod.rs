//! The phrases that fit a rule's texts to one case: a `{problem}`, a note or a hint.

/// `NAME: en, zh;` declares a fixed text, and `name(a, b): en, zh;` a function that makes a phrase.
/// `NAME as Phrase: en, zh;` declares a fixed text by which a rule may [choose a fix](super::When::With).
macro_rules! phrases {
    (@one $name:ident ($($value:ident),*) $text:expr) => {
        pub fn $name($($value: impl Into<crate::rules::Value>),*) -> crate::rules::Phrase {
            crate::rules::Phrase { name: stringify!($name), text: $text, values: vec![$((stringify!($value), $value.into())),*] }
        }
    };
    (@one $name:ident [$type:ident] $text:expr) => {
        pub const $name: crate::rules::$type =
            crate::rules::$type { name: stringify!($name), text: $text, values: Vec::new() };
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
mod files;
mod hooks;
mod mcp;
mod observed;
mod parts;
mod plugins;
mod probe;
mod prompts;
mod releases;
mod values;

pub use self::{
    advice::*, files::*, hooks::*, mcp::*, observed::*, parts::*, plugins::*, probe::*, prompts::*,
    releases::*, values::*,
};
