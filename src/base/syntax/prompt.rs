//! The parts of a command's body that a host treats specially.

use super::{Span, js};

/// A shell step: a ```` ```! ```` block or an inline `` !`cmd` ``.
pub struct ShellStep<'t> {
    pub span: Span,
    pub command: &'t str,
}

pub fn shell_steps(body: &str) -> Vec<ShellStep<'_>> {
    let mut steps: Vec<ShellStep> = Vec::new();
    for at in memchr::memchr_iter(b'!', body.as_bytes()) {
        let (before, after) = (&body[..at], &body[at + 1..]);
        let free = steps.last().map_or(0, |step| step.span.end);
        let step = if at >= free + 3 && before.ends_with("```") {
            after.find("```").map(|length| (at - 3, &after[..length], at + length + 4))
        } else if at >= free && (before.is_empty() || before.ends_with(js::is_space)) {
            let command = after.strip_prefix('`').and_then(|rest| Some(rest.split_once('`')?.0));
            command.filter(|command| !command.is_empty()).map(|command| (at, command, at + command.len() + 3))
        } else {
            None
        };
        steps.extend(step.map(|(start, command, end)| ShellStep { span: Span::new(start, end), command }));
    }
    steps
}

/// The first `!` that is glued to text before it and to a backtick after it, up to the next backtick.
pub fn glued_step(body: &str) -> Option<ShellStep<'_>> {
    memchr::memchr_iter(b'!', body.as_bytes()).find_map(|at| {
        let (command, _) = body[at + 1..].strip_prefix('`')?.split_once('`')?;
        let is_glued = at > 0 && !body[..at].ends_with(js::is_space);
        (is_glued && !command.is_empty())
            .then(|| ShellStep { span: Span::new(at, at + command.len() + 3), command })
    })
}

/// Code that ends a line and was evidently meant as a shell step, with the command in it.
pub fn mistyped_steps(body: &str) -> impl Iterator<Item = ShellStep<'_>> {
    const BARE_PROGRAMS: [&str; 5] = ["ls", "pwd", "date", "tree", "whoami"];
    let marked = if body.contains('!') || body.contains("！") { body } else { "" };
    lines_outside_fences(marked, &["```", "~~~"]).filter_map(|line| {
        let line = line.trim_end();
        let (before, code) =
            line.strip_suffix('`')?.split_once('`').filter(|(_, code)| !code.contains('`'))?;
        let (lead, command) = match before.trim_end().strip_suffix(['!', '！']) {
            Some(lead) => (lead, code),
            None => (before, code.strip_prefix(['!', '！'])?.trim_start()),
        };
        // After a word, `!` ends a sentence, and code in a sentence is a mention.
        let stands_alone = lead.trim_end().ends_with([':', '：']) || matches!(lead.trim(), "" | "-" | "*");
        let is_command = command.starts_with(|c: char| c.is_ascii_lowercase() || c == '.')
            && (command.contains(' ') || BARE_PROGRAMS.contains(&command));
        let span = Span::locate(body, &line[lead.len()..]);
        (stands_alone && is_command && shell_steps(line).is_empty()).then_some(ShellStep { span, command })
    })
}

/// Each `$` with the digits after it.
pub fn positions(body: &str) -> impl Iterator<Item = Span> {
    memchr::memchr_iter(b'$', body.as_bytes()).filter_map(|at| {
        let digits = body[at + 1..].bytes().take_while(u8::is_ascii_digit).count();
        (digits > 0).then(|| Span::new(at, at + 1 + digits))
    })
}

/// Splits typed arguments at white space. Either quote groups, and an empty pair is an argument.
pub fn split_arguments(typed: &str, backslash_escapes: bool) -> Vec<String> {
    let mut arguments = Vec::new();
    let (mut current, mut quote) = (None::<String>, None);
    let mut characters = typed.chars();
    while let Some(c) = characters.next() {
        if c.is_whitespace() && quote.is_none() {
            arguments.extend(current.take());
            continue;
        }
        let current = current.get_or_insert_default();
        match (c, quote) {
            ('\\', _) if backslash_escapes => current.push(characters.next().unwrap_or('\\')),
            ('"' | '\'', None) => quote = Some(c),
            _ if quote == Some(c) => quote = None,
            _ => current.push(c),
        }
    }
    arguments.extend(current);
    arguments
}

/// Each `@word` outside inline code: the word, and the path that is left without closing punctuation.
pub fn mentions(line: &str) -> impl Iterator<Item = (&str, &str)> {
    const TRAILING: [char; 11] = ['.', ',', ';', ':', '!', '?', ')', '）', '。', '，', '；'];
    let words = line.split('`').step_by(2).flat_map(str::split_whitespace);
    words.filter_map(|word| word.strip_prefix('@')).map(|word| (word, word.trim_end_matches(TRAILING)))
}

/// The lines outside fenced code, where a fence is a line that starts with one of `fences`.
pub fn lines_outside_fences<'t>(text: &'t str, fences: &'static [&str]) -> impl Iterator<Item = &'t str> {
    let mut open = None;
    text.lines().filter(move |line| {
        let fence = fences.iter().find(|fence| line.trim_start().starts_with(**fence));
        match (open, fence) {
            (None, None) => return true,
            (None, Some(_)) => open = fence,
            _ if open == fence => open = None,
            _ => {}
        }
        false
    })
}

/// The fenced blocks and inline code of a Markdown text, in order, each block with its language.
pub struct Code<'t>(Vec<(Span, Option<&'t str>)>);

impl<'t> Code<'t> {
    pub fn of(text: &'t str) -> Self {
        let mut found = Vec::new();
        let mut open: Option<(&str, &str)> = None;
        for line in text.lines() {
            let bare = line.trim_start_matches([' ', '\t', '>']).trim_end();
            let info = bare.trim_start_matches(['`', '~']);
            let fence = &bare[..bare.len() - info.len()];
            match open {
                Some((opening, _)) if fence.starts_with(opening) && info.is_empty() => open = None,
                Some((_, language)) => found.push((Span::locate(text, line), Some(language))),
                None if fence.len() >= 3 && !info.contains('`') => open = Some((fence, info.trim())),
                None => {
                    let parts = line.split('`').enumerate().filter(|(at, part)| *at == 0 || !part.is_empty());
                    found.extend(parts.skip(1).step_by(2).map(|(_, code)| (Span::locate(text, code), None)));
                }
            }
        }
        Self(found)
    }

    fn around(&self, at: usize) -> Option<&(Span, Option<&'t str>)> {
        self.0.get(self.0.partition_point(|(span, _)| span.end <= at)).filter(|(span, _)| span.start <= at)
    }

    pub fn holds(&self, at: usize) -> bool {
        self.around(at).is_some()
    }

    /// The language, perhaps empty, of the fenced block that holds this offset.
    pub fn language(&self, at: usize) -> Option<&'t str> {
        self.around(at)?.1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_need_space_before_the_mark() {
        let steps = shell_steps("a !`one` `println!` and `x`\n```!\ntwo\n```");
        assert_eq!(steps.iter().map(|step| step.command.trim()).collect::<Vec<_>>(), ["one", "two"]);
    }

    #[test]
    fn code_is_told_from_prose() {
        let text = "`X` x ``X`` x\n````md\n```\nX\n```\n````\nx\n> ~~~\n> X\n> ~~~\nx";
        let code = Code::of(text);
        for (at, letter) in text.match_indices(['x', 'X']) {
            assert_eq!(code.holds(at), letter == "X", "at {at}");
        }
    }

    #[test]
    fn a_backslash_escapes_only_where_the_host_says_so() {
        assert_eq!(split_arguments(r#"C:\x "a b" ''"#, true), ["C:x", "a b", ""]);
        assert_eq!(split_arguments(r"C:\x", false), [r"C:\x"]);
    }
}
