//! Phrases about what was saved, pasted or checked out.

phrases! {
    or_restore_link(file): "To keep it a link, turn on Developer Mode on Windows, run `git config core.symlinks true`, delete it and run `git checkout -- {file}`.", "如需保留链接，请在 Windows 上开启开发者模式，运行 `git config core.symlinks true`，删除该文件后再运行 `git checkout -- {file}`。";
    holds_invisible(code): "it holds the invisible character {code}", "其中含有不可见字符 {code}";
    in_quotes(quote): "the quotes round it ({quote}) are part of it", "两端的引号（{quote}）也成了值的一部分";
    curly_quote(quote): "a curly quote ({quote}) is an ordinary character", "弯引号（{quote}）只会被当作普通字符";
    HAS_OUTER_SPACE: "it starts or ends with white space", "它的开头或结尾有空白字符";
    full_width(found): "`{found}` is a full-width character", "`{found}` 是全角字符";
    TYPE_IN_ASCII: "Type it again with the input method set to half-width.", "请把输入法切换到半角后重新输入。";
    RETYPE_IT: "Delete that character, or type the value again by hand.", "请删除该字符，或手动重新输入。";
    DROP_QUOTES: "Remove those quotes; a space needs none here.", "请去掉这对引号；即使含有空格，这里也不需要引号。";
    STRAIGHTEN_QUOTES: "Type straight quotes in place of the curly ones.", "请把弯引号改为英文直引号。";
    DROP_SPACE: "Delete that white space.", "请删除这些空白字符。";
    as_written(problem): "As written, {problem}.", "注意，{problem}。";
    name_holds_invisible(code): "The file's name holds the invisible character {code}.", "文件名中含有不可见字符 {code}。";
    fence_holds_invisible(code): "a `---` line holds the invisible character {code}", "`---` 所在的行含有不可见字符 {code}";
    FENCE_OF_DASHES: "an editor has turned the hyphens of `---` into a dash", "`---` 的连字符被编辑器替换成了破折号";
    RETYPE_FENCE: "Type that line again by hand.", "请手动重新输入这一行。";
}
