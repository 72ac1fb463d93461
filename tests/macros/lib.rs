//! `#[test]` for the integration program, which has its own `main` so that it can also read tests from TOML files.

use proc_macro::{TokenStream, TokenTree};

/// Registers the function as a `crate::Test`. It honours `#[ignore]`.
#[proc_macro_attribute]
pub fn test(_: TokenStream, mut function: TokenStream) -> TokenStream {
    let tokens: Vec<_> = function.clone().into_iter().collect();
    let keyword = tokens.iter().position(|token| token.to_string() == "fn").expect("a test is a function");
    let has_attribute = |name: &str| {
        let is_it = |token: &TokenTree| matches!(token, TokenTree::Group(it) if it.stream().to_string().starts_with(name));
        tokens[..keyword].iter().any(is_it)
    };
    assert!(!has_attribute("should_panic"), "`#[should_panic]` is not supported");
    let (name, is_ignored) = (&tokens[keyword + 1], has_attribute("ignore"));
    let registration = format!(
        r#"inventory::submit!(crate::Test {{ path: concat!(module_path!(), "::{name}"), run: {name}, is_ignored: {is_ignored} }});"#
    );
    function.extend(registration.parse::<TokenStream>().unwrap());
    function
}
