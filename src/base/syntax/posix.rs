//! The commands in a line or a script for `sh`, as tree-sitter-bash finds them.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::shell::{self, Dialect, Fill, Word};
use super::template;

/// Text beyond these limits is not read. The grammar takes quadratic time over pipes, brackets and errors.
const MOST_BYTES: usize = 64 << 10;
const MOST_PIPES_AND_BRACKETS: usize = 1000;
const MOST_STEPS_IN_ERROR: usize = 20;
const DEEPEST: usize = 200;
const BASH_ONLY: [&str; 6] = ["[[", "<<<", "<(", "source", "function", "&>"];

#[derive(Debug, Default)]
pub struct CommandList {
    /// Every simple command, in the order written.
    pub commands: Vec<Command>,
    /// None of it is beyond the limits.
    is_whole: bool,
    /// All of it was read, without a syntax error.
    pub is_understood: bool,
    /// All of it was understood, and it has no group, branch, loop, function or background job.
    pub is_flat: bool,
    /// The text, with what is quoted, comments and here-documents blanked out.
    pub code: String,
    /// The text, with the parts in which the shell fills in no variables blanked out.
    pub expanded: String,
    /// The quote that is still open at the end, if the text is simple enough to be sure.
    pub unclosed: Option<char>,
    /// Syntax that bash has and `sh` lacks.
    pub bash_syntax: Option<&'static str>,
}

#[derive(Debug, Default)]
pub struct Command {
    /// The operator before it.
    pub operator: Operator,
    /// It is inside a substitution, a group, a branch, a loop or a function.
    pub is_nested: bool,
    /// It is in a branch, a loop's body or a function other than `main`, or after `&&` or `||`.
    pub is_conditional: bool,
    /// Each is `NAME=value`.
    pub assignments: Vec<Word>,
    pub words: Vec<Word>,
    /// Each operator, such as `2>`, and its target.
    pub redirections: Vec<(String, Word)>,
    /// The text of its here-document.
    pub document: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Operator {
    /// `;`, a new line, or none.
    #[default]
    Sequence,
    And,
    Or,
    Pipe,
}

impl CommandList {
    pub fn top_level(&self) -> impl Iterator<Item = &Command> {
        self.commands.iter().filter(|command| !command.is_nested)
    }

    /// The program and its arguments, if the text is plainly that.
    pub fn plain_words(&self) -> Option<&[Word]> {
        let [only] = self.top_level().collect::<Vec<_>>()[..] else { return None };
        let is_one_line = only.document.is_none() && !self.code.trim().contains('\r');
        only.plain_words().filter(|_| self.is_flat && is_one_line)
    }

    /// Whether some command checks that `variable` has a value, or may in a part that was not read.
    pub fn tests(&self, variable: &str) -> bool {
        !self.is_whole
            || self.commands.iter().any(|command| {
                let mut naming = command.words.iter().filter(|word| word.written.contains(variable));
                match command.texts()[..] {
                    ["[" | "[[" | "test", ..] | ["command", "-v", ..] => naming.next().is_some(),
                    _ => {
                        command.runs_its_text()
                            && naming
                                .any(|word| !word.computed && parse_as_written(&word.text).tests(variable))
                    }
                }
            })
    }
}

impl Command {
    pub fn texts(&self) -> Vec<&str> {
        self.words.iter().map(|word| word.text.as_str()).collect()
    }

    /// Its words, unless some part is computed or it has a PATH of its own.
    pub fn plain_words(&self) -> Option<&[Word]> {
        let targets = self.redirections.iter().map(|(_, target)| target);
        let is_computed = self.assignments.iter().chain(&self.words).chain(targets).any(|word| word.computed);
        let sets_path = self.assignments.iter().any(|word| word.written.starts_with("PATH="));
        (!is_computed && !sets_path).then_some(&self.words)
    }

    /// Whether it has a shell read some of its words as a script.
    pub fn runs_its_text(&self) -> bool {
        let texts = self.texts();
        shell::runs_inline_script("", &texts) || matches!(texts[..], ["eval" | "trap", ..])
    }
}

pub fn parse_as_written(text: &str) -> CommandList {
    parse(text, &|_, _| None)
}

pub fn parse(whole: &str, fill: Fill) -> CommandList {
    let costly = whole.match_indices(['|', '(', ')']).nth(MOST_PIPES_AND_BRACKETS).map(|(at, _)| at);
    let text = &whole[..whole.floor_char_boundary(costly.unwrap_or(usize::MAX).min(MOST_BYTES))];
    let code = simplified(text);
    let mut input = code.clone();
    // The host fills in `${user_config.KEY}`, which to a shell is an error.
    for variable in template::variables(text).filter(|variable| variable.name().contains('.')) {
        input[variable.span.start + 2..variable.span.end - 1].fill(b'x');
    }
    let Some(tree) = tree_of(&input) else { return CommandList::default() };
    let (is_whole, has_error) = (text.len() == whole.len(), tree.root_node().has_error());
    let is_understood = is_whole && !has_error;
    let list = CommandList { is_whole, is_understood, is_flat: is_understood, ..CommandList::default() };
    let mut walk = TreeWalk {
        text,
        fill,
        list,
        expanded: code.clone(),
        code,
        operator: Operator::Sequence,
        last_part: 0..0,
        is_conditional: false,
    };
    walk.visit(tree.root_node(), None, false, 0);
    let TreeWalk { list, code, expanded, .. } = walk;
    let [code, expanded] = [code, expanded].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let unclosed =
        if is_whole && has_error && has_plain_quotes(text) { open_quote(&input, &code) } else { None };
    CommandList { code, expanded, unclosed, ..list }
}

/// The text with `/` for each byte that is escaped or not ASCII. The grammar misreads some escapes, and
/// its scanner hands any character to C's `isdigit`.
fn simplified(text: &str) -> Vec<u8> {
    let mut bytes: Vec<u8> =
        text.bytes().map(|byte| if byte.is_ascii() && byte != 0 { byte } else { b'/' }).collect();
    for at in 1..bytes.len() {
        if bytes[at - 1] == b'\\'
            && (bytes[at] == b' ' || bytes[at].is_ascii_punctuation())
            && bytes[at] != b'\''
        {
            bytes[at - 1..=at].fill(b'/');
        }
    }
    bytes
}

fn tree_of(input: &[u8]) -> Option<Tree> {
    thread_local!(static PARSER: RefCell<Parser> = RefCell::default());
    let mut steps_in_error = 0;
    let mut progress = |state: &ParseState| {
        steps_in_error += usize::from(state.has_error());
        if steps_in_error > MOST_STEPS_IN_ERROR { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    PARSER.with_borrow_mut(|parser| {
        // This also forgets a parse that was broken off.
        parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok()?;
        let options = ParseOptions::new().progress_callback(&mut progress);
        parser.parse_with_options(&mut |at, _| input.get(at..).unwrap_or_default(), None, Some(options))
    })
}

/// The quote that belongs to no string, if closing it leaves no other.
fn open_quote(input: &[u8], code: &str) -> Option<char> {
    let code = code.replace("\\'", "");
    let quote = code.chars().find(|c| matches!(c, '"' | '\''))?;
    let endings = ["", ")", ")\"", "; fi", "; done", "; }", " ]"];
    let is_cure = |quote: char, ending: &str| {
        tree_of(&[input, format!("{quote}{ending}").as_bytes()].concat())
            .is_some_and(|tree| !tree.root_node().has_error())
    };
    [quote, if quote == '"' { '\'' } else { '"' }]
        .into_iter()
        .find(|quote| endings.iter().any(|ending| is_cure(*quote, ending)))
}

/// Whether the line is free of every construct in which quotes follow rules of their own.
fn has_plain_quotes(line: &str) -> bool {
    const OWN_RULES: [&str; 8] = ["<<", "`", "#", "$'", "$$(", "((", "case ", "$["];
    !OWN_RULES.iter().any(|construct| line.contains(construct))
        && !template::variables(line).any(|variable| variable.body.contains(['"', '\'', '$', '\\']))
}

struct TreeWalk<'w> {
    text: &'w str,
    fill: Fill<'w>,
    list: CommandList,
    code: Vec<u8>,
    expanded: Vec<u8>,
    /// The operator before the next command.
    operator: Operator,
    /// Where the latest word is.
    last_part: Range<usize>,
    /// The shell may pass over what is being read.
    is_conditional: bool,
}

impl TreeWalk<'_> {
    /// Reads `node`, as a part of the command at index `owner` if there is one.
    /// Returns the command that a redirection after `node` would belong to.
    fn visit(&mut self, node: Node, owner: Option<usize>, is_nested: bool, depth: usize) -> Option<usize> {
        let (kind, range) = (node.kind(), node.byte_range());
        if depth > DEEPEST {
            self.list.is_flat = false;
            self.blank(range, true);
            return None;
        }
        let is_source = kind == "command_name" && self.text.get(range.clone()) == Some("source");
        let token = if is_source {
            "source"
        } else if kind == "&>>" {
            "&>"
        } else {
            kind
        };
        self.list.bash_syntax =
            BASH_ONLY.into_iter().find(|known| *known == token || Some(*known) == self.list.bash_syntax);
        let children: Vec<_> = node.children(&mut node.walk()).collect();
        let (mut last, was_conditional) = (None, self.is_conditional);
        // A script that defines `main` calls it.
        let is_main = || {
            node.child_by_field_name("name").and_then(|name| self.text.get(name.byte_range())) == Some("main")
        };
        self.is_conditional |=
            matches!(kind, "case_item" | "do_group") || kind == "function_definition" && !is_main();
        match (kind, owner) {
            ("comment", _) => self.blank(range, true),
            ("&&", None) => self.operator = Operator::And,
            ("||", None) => self.operator = Operator::Or,
            ("|" | "|&", None) => self.operator = Operator::Pipe,
            (";", None) => {}
            ("program" | "list" | "pipeline" | "redirected_statement", _) => {
                for child in children {
                    let owner = last.filter(|_| child.kind().ends_with("_redirect"));
                    last = self.visit(child, owner, is_nested, depth + 1);
                }
            }
            (
                "command"
                | "declaration_command"
                | "unset_command"
                | "test_command"
                | "variable_assignments"
                | "variable_assignment",
                None,
            ) => {
                let operator = std::mem::take(&mut self.operator);
                self.list.commands.push(Command {
                    operator,
                    is_nested,
                    is_conditional: self.is_conditional,
                    ..Command::default()
                });
                last = self.visit(node, Some(self.list.commands.len() - 1), is_nested, depth + 1);
            }
            (
                "command"
                | "declaration_command"
                | "unset_command"
                | "test_command"
                | "variable_assignments"
                | "unary_expression"
                | "binary_expression",
                Some(_),
            ) => {
                for child in children {
                    self.visit(child, owner, is_nested, depth + 1);
                }
                last = owner;
            }
            ("file_redirect" | "herestring_redirect" | "heredoc_redirect", _) => {
                self.redirect(&children, owner, is_nested, depth);
                last = owner;
            }
            _ => {
                match owner {
                    Some(owner) => self.add_word(owner, node),
                    None => self.list.is_flat &= is_nested,
                }
                let part = self.last_part.clone();
                for child in children {
                    self.visit(child, None, true, depth + 1);
                }
                if owner.is_some() {
                    (self.operator, self.last_part, last) = (Operator::Sequence, part, owner);
                }
                if matches!(kind, "raw_string" | "ansi_c_string" | "string") && !node.has_error() {
                    self.blank(range, kind != "string");
                }
            }
        }
        // These hold until the list or the `if` that they are in ends.
        self.is_conditional = was_conditional || matches!(kind, "&&" | "||" | "then");
        last
    }

    /// The grammar files under a redirection all that follows its target: words, and the rest of a line.
    fn redirect(&mut self, parts: &[Node], owner: Option<usize>, is_nested: bool, depth: usize) {
        let target = parts.iter().position(|part| !part.is_named()).map_or(0, |operator| operator + 1);
        let (mut is_literal, mut rest_owner) = (false, owner);
        for (index, part) in parts.iter().enumerate() {
            let (range, written) = (part.byte_range(), self.text.get(part.byte_range()).unwrap_or_default());
            if index == target
                && let Some(owner) = owner
            {
                let operator = self.text.get(parts[0].start_byte()..range.start).unwrap_or_default().trim();
                let word = self.word(range.clone());
                self.list.commands[owner].redirections.push((operator.into(), word));
            }
            match part.kind() {
                "heredoc_start" => is_literal = written.contains(['\'', '"', '\\']),
                "heredoc_body" => {
                    self.blank(range, is_literal);
                    if let Some(owner) = owner {
                        self.list.commands[owner].document = Some(written.into());
                    }
                }
                "heredoc_end" => {}
                _ if index <= target => _ = self.visit(*part, None, true, depth + 1),
                kind => {
                    rest_owner = rest_owner.filter(|_| !matches!(kind, "&&" | "||"));
                    self.visit(*part, rest_owner, is_nested, depth + 1);
                }
            }
        }
    }

    /// The grammar cuts some words in two, such as `$A/$B/c`, so parts that touch are joined.
    fn add_word(&mut self, owner: usize, node: Node) {
        let (before, range) = (self.last_part.clone(), node.byte_range());
        let touches =
            !before.is_empty() && matches!(self.text.get(before.end..range.start), Some("" | "\\\n"));
        let written = self.text.get(before.clone()).unwrap_or_default();
        let word = self.word(if touches { before.start..range.end } else { range });
        let Command { assignments, words, redirections, .. } = &mut self.list.commands[owner];
        let lasts = [words.last_mut(), redirections.last_mut().map(|(_, word)| word), assignments.last_mut()];
        let joined = lasts.into_iter().flatten().find(|last| touches && last.written == written);
        if let Some(last) = joined {
            *last = word;
        } else if node.kind() == "variable_assignment" && words.is_empty() {
            assignments.push(word);
        } else {
            words.push(word);
        }
    }

    fn word(&mut self, range: Range<usize>) -> Word {
        let written = self.text.get(range.clone()).unwrap_or_default();
        self.last_part = range;
        let unread = || Word {
            written: written.into(),
            text: written.into(),
            uncertain: true,
            computed: true,
            splits: false,
        };
        shell::read_word(&mut { written }, Dialect::Posix, self.fill).unwrap_or_else(unread)
    }

    fn blank(&mut self, range: Range<usize>, is_literal: bool) {
        self.code[range.clone()].fill(b'_');
        if is_literal {
            self.expanded[range].fill(b' ');
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(line: &str) -> CommandList {
        parse(line, &|name, _| (name == "HOME").then(|| "/h".to_owned()))
    }

    #[test]
    fn assignments_and_redirections_are_not_words() {
        let list = parsed(r#"A=1 sh "$HOME"/a\ b.sh ~/x >>log 2>&1 $HOME/$HOME/名 ${user_config.k} # note"#);
        let command = &list.commands[0];
        assert_eq!(command.texts(), ["sh", "/h/a b.sh", "/h/x", "/h//h/名", "${user_config.k}"]);
        let redirections =
            command.redirections.iter().map(|(operator, to)| format!("{operator} {}", to.text));
        assert_eq!(redirections.collect::<Vec<_>>(), [">> log", "2>& 1"]);
        assert!(command.assignments[0].text == "A=1" && list.plain_words().is_some());
    }

    #[test]
    fn commands_come_in_order_with_their_operators() {
        let list = parsed("cd a && b $(c) | d || { e; }\ncat <<E | f\ng\nE");
        let shown =
            list.commands.iter().map(|it| format!("{:?} {} {}", it.operator, it.texts()[0], it.is_nested));
        let want = "Sequence cd false, And b false, Sequence c true, Pipe d false, Or e true, Sequence cat false, Pipe f false";
        assert_eq!(shown.collect::<Vec<_>>().join(", "), want);
    }

    #[test]
    fn a_command_that_may_be_passed_over_is_conditional() {
        let list =
            parsed("a && x; y=$(b | c); if d; then x; else x; fi; f() { x; }; case $(e) in 1) x;; esac; g");
        for command in list.commands.iter().filter(|command| !command.words.is_empty()) {
            assert_eq!(command.is_conditional, command.texts() == ["x"], "{:?}", command.texts());
        }
    }

    #[test]
    fn anything_compound_is_not_plain() {
        for line in ["a && b", "a | b", "a; b", "a &", "(a)", "x=$(a)", "a `b`", "a 'b", "PATH=/x a"] {
            assert_eq!(parsed(line).plain_words(), None, "{line}");
        }
    }

    #[test]
    fn quotes_comments_and_documents_are_not_syntax() {
        for (line, want) in
            [("a '[[ b ]]' # <<<", None), ("a <<E\nsource c\nE", None), ("a; source c &>d", Some("source"))]
        {
            assert_eq!(parsed(line).bash_syntax, want, "{line}");
        }
    }

    #[test]
    fn huge_or_deep_text_is_not_plain() {
        for piece in ["a|", "a&&", "$(", "\"$(", "a=(", ")", "{ ", "${a:-", "<<a ", ";;", "{\u{10ffff}("] {
            assert_eq!(parsed(&piece.repeat(100_000)).plain_words(), None, "{piece}");
        }
    }

    #[test]
    fn a_variable_is_expanded_only_where_the_shell_would() {
        for (line, want) in [
            (r#"a $X "it's $Y" "$(b '$NO' $Z)""#, &["X", "Y", "Z"][..]),
            (r#"a '$NO' \$NO "\$NO" # $NO"#, &[]),
            ("a <<EOF\n'$X' \\$NO\nEOF\nb '$NO'", &["X"]),
            ("a <<'EOF' $X\n$NO\nEOF", &["X"]),
            ("a <<- \\EOF\n$NO\nEOF\nb $X", &["X"]),
            ("a $((1<<2))\nb $X", &["X"]),
        ] {
            let expanded = parsed(line).expanded;
            let names: Vec<_> = template::shell_uses(&expanded).map(|used| used.name).collect();
            assert_eq!(names, want, "{line}");
        }
    }

    #[test]
    fn a_quote_is_unclosed_only_beyond_doubt() {
        for (line, want) in [
            ("echo Don't forget", Some('\'')),
            (r#"sh "${ROOT}/a.sh"#, Some('"')),
            (r#"echo 'it\'s'"#, Some('\'')),
            (r#"echo "Don't" Don\'t 'a'\''b' "$(echo "it's")""#, None),
            (r"echo $'it\'s'", None),
            (r#"echo "${X:-"it's"}""#, None),
            ("true;# it's fine", None),
            (r#"echo "$$(""#, None),
            ("cat <<EOF\nit's\nEOF", None),
        ] {
            assert_eq!(parsed(line).unclosed, want, "{line}");
        }
    }
}
