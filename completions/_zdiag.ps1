
using namespace System.Management.Automation
using namespace System.Management.Automation.Language

Register-ArgumentCompleter -Native -CommandName 'zdiag' -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)

    $commandElements = $commandAst.CommandElements
    $command = @(
        'zdiag'
        for ($i = 1; $i -lt $commandElements.Count; $i++) {
            $element = $commandElements[$i]
            if ($element -isnot [StringConstantExpressionAst] -or
                $element.StringConstantType -ne [StringConstantType]::BareWord -or
                $element.Value.StartsWith('-') -or
                $element.Value -eq $wordToComplete) {
                break
        }
        $element.Value
    }) -join ';'

    $completions = @(switch ($command) {
        'zdiag' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'The folder that the agent is opened in')
            [CompletionResult]::new('--home', '--home', [CompletionResultType]::ParameterName, 'The home folder')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'zcode, riot, all (default: each that has files here)')
            [CompletionResult]::new('--zcode-version', '--zcode-version', [CompletionResultType]::ParameterName, 'The ZCode release (default: the installed one)')
            [CompletionResult]::new('--riot-version', '--riot-version', [CompletionResultType]::ParameterName, 'The Riot release (default: the installed one)')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'all (default), user, or workspace for CI')
            [CompletionResult]::new('--plugin', '--plugin', [CompletionResultType]::ParameterName, 'Check this plugin as though it were installed')
            [CompletionResult]::new('--os', '--os', [CompletionResultType]::ParameterName, 'linux, macos, windows: where it must work (repeatable)')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'text (default), concise, json, sarif, github, markdown')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'error (default), warning, info, never')
            [CompletionResult]::new('--baseline', '--baseline', [CompletionResultType]::ParameterName, 'Hide the findings of an earlier JSON report')
            [CompletionResult]::new('--lang', '--lang', [CompletionResultType]::ParameterName, 'en, zh (default: the system''s)')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'auto (default), always, never')
            [CompletionResult]::new('--assume-trusted', '--assume-trusted', [CompletionResultType]::ParameterName, 'Report as though every approval were given')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Short for --format json')
            [CompletionResult]::new('--watch', '--watch', [CompletionResultType]::ParameterName, 'Check again whenever a file changes')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Fold no long list')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('-V', '-V ', [CompletionResultType]::ParameterName, 'Print the version')
            [CompletionResult]::new('--version', '--version', [CompletionResultType]::ParameterName, 'Print the version')
            [CompletionResult]::new('doctor', 'doctor', [CompletionResultType]::ParameterValue, 'Check everything (the default)')
            [CompletionResult]::new('why', 'why', [CompletionResultType]::ParameterValue, 'Tell the story of one name or file')
            [CompletionResult]::new('skills', 'skills', [CompletionResultType]::ParameterValue, 'List skills and their problems')
            [CompletionResult]::new('commands', 'commands', [CompletionResultType]::ParameterValue, 'List slash commands and their problems')
            [CompletionResult]::new('mcp', 'mcp', [CompletionResultType]::ParameterValue, 'List MCP servers and their problems')
            [CompletionResult]::new('hooks', 'hooks', [CompletionResultType]::ParameterValue, 'List hooks and their problems')
            [CompletionResult]::new('plugins', 'plugins', [CompletionResultType]::ParameterValue, 'List plugins and their problems')
            [CompletionResult]::new('agents', 'agents', [CompletionResultType]::ParameterValue, 'List the AGENTS.md chain and subagents')
            [CompletionResult]::new('context', 'context', [CompletionResultType]::ParameterValue, 'Show what the set-up costs the model, and what to cut')
            [CompletionResult]::new('report', 'report', [CompletionResultType]::ParameterValue, 'Print a short report to paste into a bug report or a chat')
            [CompletionResult]::new('fix', 'fix', [CompletionResultType]::ParameterValue, 'Show, apply or undo the mechanical fixes')
            [CompletionResult]::new('migrate', 'migrate', [CompletionResultType]::ParameterValue, 'Copy a set-up over from another agent')
            [CompletionResult]::new('diff', 'diff', [CompletionResultType]::ParameterValue, 'Compare with an earlier report, or with a later ZCode')
            [CompletionResult]::new('guide', 'guide', [CompletionResultType]::ParameterValue, 'Print the troubleshooting tables')
            [CompletionResult]::new('explain', 'explain', [CompletionResultType]::ParameterValue, 'Explain one rule, or list them all')
            [CompletionResult]::new('lsp', 'lsp', [CompletionResultType]::ParameterValue, 'Run the language server, for an editor')
            [CompletionResult]::new('agent-hook', 'agent-hook', [CompletionResultType]::ParameterValue, 'Answer ZCode''s hooks, for the zdiag plugin')
            [CompletionResult]::new('schema', 'schema', [CompletionResultType]::ParameterValue, 'Print a file''s JSON Schema, for an editor')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print shell completions')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'zdiag;doctor' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'The folder that the agent is opened in')
            [CompletionResult]::new('--home', '--home', [CompletionResultType]::ParameterName, 'The home folder')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'zcode, riot, all (default: each that has files here)')
            [CompletionResult]::new('--zcode-version', '--zcode-version', [CompletionResultType]::ParameterName, 'The ZCode release (default: the installed one)')
            [CompletionResult]::new('--riot-version', '--riot-version', [CompletionResultType]::ParameterName, 'The Riot release (default: the installed one)')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'all (default), user, or workspace for CI')
            [CompletionResult]::new('--plugin', '--plugin', [CompletionResultType]::ParameterName, 'Check this plugin as though it were installed')
            [CompletionResult]::new('--os', '--os', [CompletionResultType]::ParameterName, 'linux, macos, windows: where it must work (repeatable)')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'text (default), concise, json, sarif, github, markdown')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'error (default), warning, info, never')
            [CompletionResult]::new('--baseline', '--baseline', [CompletionResultType]::ParameterName, 'Hide the findings of an earlier JSON report')
            [CompletionResult]::new('--lang', '--lang', [CompletionResultType]::ParameterName, 'en, zh (default: the system''s)')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'auto (default), always, never')
            [CompletionResult]::new('--assume-trusted', '--assume-trusted', [CompletionResultType]::ParameterName, 'Report as though every approval were given')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Short for --format json')
            [CompletionResult]::new('--watch', '--watch', [CompletionResultType]::ParameterName, 'Check again whenever a file changes')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Fold no long list')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'zdiag;why' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'The folder that the agent is opened in')
            [CompletionResult]::new('--home', '--home', [CompletionResultType]::ParameterName, 'The home folder')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'zcode, riot, all (default: each that has files here)')
            [CompletionResult]::new('--zcode-version', '--zcode-version', [CompletionResultType]::ParameterName, 'The ZCode release (default: the installed one)')
            [CompletionResult]::new('--riot-version', '--riot-version', [CompletionResultType]::ParameterName, 'The Riot release (default: the installed one)')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'all (default), user, or workspace for CI')
            [CompletionResult]::new('--plugin', '--plugin', [CompletionResultType]::ParameterName, 'Check this plugin as though it were installed')
            [CompletionResult]::new('--os', '--os', [CompletionResultType]::ParameterName, 'linux, macos, windows: where it must work (repeatable)')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'text (default), concise, json, sarif, github, markdown')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'error (default), warning, info, never')
            [CompletionResult]::new('--baseline', '--baseline', [CompletionResultType]::ParameterName, 'Hide the findings of an earlier JSON report')
            [CompletionResult]::new('--lang', '--lang', [CompletionResultType]::ParameterName, 'en, zh (default: the system''s)')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'auto (default), always, never')
            [CompletionResult]::new('--assume-trusted', '--assume-trusted', [CompletionResultType]::ParameterName, 'Report as though every approval were given')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Short for --format json')
            [CompletionResult]::new('--watch', '--watch', [CompletionResultType]::ParameterName, 'Check again whenever a file changes')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Fold no long list')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'zdiag;skills' {
            [CompletionResult]::new('--status', '--status', [CompletionResultType]::ParameterName, 'Only active, shadowed, dropped, disabled, untrusted or ignored ones (repeatable)')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'The folder that the agent is opened in')
            [CompletionResult]::new('--home', '--home', [CompletionResultType]::ParameterName, 'The home folder')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'zcode, riot, all (default: each that has files here)')
            [CompletionResult]::new('--zcode-version', '--zcode-version', [CompletionResultType]::ParameterName, 'The ZCode release (default: the installed one)')
            [CompletionResult]::new('--riot-version', '--riot-version', [CompletionResultType]::ParameterName, 'The Riot release (default: the installed one)')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'all (default), user, or workspace for CI')
            [CompletionResult]::new('--plugin', '--plugin', [CompletionResultType]::ParameterName, 'Check this plugin as though it were installed')
            [CompletionResult]::new('--os', '--os', [CompletionResultType]::ParameterName, 'linux, macos, windows: where it must work (repeatable)')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'text (default), concise, json, sarif, github, markdown')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'error (default), warning, info, never')
            [CompletionResult]::new('--baseline', '--baseline', [CompletionResultType]::ParameterName, 'Hide the findings of an earlier JSON report')
            [CompletionResult]::new('--lang', '--lang', [CompletionResultType]::ParameterName, 'en, zh (default: the system''s)')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'auto (default), always, never')
            [CompletionResult]::new('--listing', '--listing', [CompletionResultType]::ParameterName, 'Show the listing that the model gets')
            [CompletionResult]::new('--assume-trusted', '--assume-trusted', [CompletionResultType]::ParameterName, 'Report as though every approval were given')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Short for --format json')
            [CompletionResult]::new('--watch', '--watch', [CompletionResultType]::ParameterName, 'Check again whenever a file changes')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Fold no long list')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'zdiag;commands' {
            [CompletionResult]::new('--status', '--status', [CompletionResultType]::ParameterName, 'Only active, shadowed, dropped, disabled, untrusted or ignored ones (repeatable)')
            [CompletionResult]::new('--args', '--args', [CompletionResultType]::ParameterName, 'Show the prompt that NAME becomes with these arguments')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'The folder that the agent is opened in')
            [CompletionResult]::new('--home', '--home', [CompletionResultType]::ParameterName, 'The home folder')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'zcode, riot, all (default: each that has files here)')
            [CompletionResult]::new('--zcode-version', '--zcode-version', [CompletionResultType]::ParameterName, 'The ZCode release (default: the installed one)')
            [CompletionResult]::new('--riot-version', '--riot-version', [CompletionResultType]::ParameterName, 'The Riot release (default: the installed one)')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'all (default), user, or workspace for CI')
            [CompletionResult]::new('--plugin', '--plugin', [CompletionResultType]::ParameterName, 'Check this plugin as though it were installed')
            [CompletionResult]::new('--os', '--os', [CompletionResultType]::ParameterName, 'linux, macos, windows: where it must work (repeatable)')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'text (default), concise, json, sarif, github, markdown')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'error (default), warning, info, never')
            [CompletionResult]::new('--baseline', '--baseline', [CompletionResultType]::ParameterName, 'Hide the findings of an earlier JSON report')
            [CompletionResult]::new('--lang', '--lang', [CompletionResultType]::ParameterName, 'en, zh (default: the system''s)')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'auto (default), always, never')
            [CompletionResult]::new('--assume-trusted', '--assume-trusted', [CompletionResultType]::ParameterName, 'Report as though every approval were given')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Short for --format json')
            [CompletionResult]::new('--watch', '--watch', [CompletionResultType]::ParameterName, 'Check again whenever a file changes')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Fold no long list')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'zdiag;mcp' {
            [CompletionResult]::new('--status', '--status', [CompletionResultType]::ParameterName, 'Only active, shadowed, dropped, disabled, untrusted or ignored ones (repeatable)')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'The folder that the agent is opened in')
            [CompletionResult]::new('--home', '--home', [CompletionResultType]::ParameterName, 'The home folder')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'zcode, riot, all (default: each that has files here)')
            [CompletionResult]::new('--zcode-version', '--zcode-version', [CompletionResultType]::ParameterName, 'The ZCode release (default: the installed one)')
            [CompletionResult]::new('--riot-version', '--riot-version', [CompletionResultType]::ParameterName, 'The Riot release (default: the installed one)')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'all (default), user, or workspace for CI')
            [CompletionResult]::new('--plugin', '--plugin', [CompletionResultType]::ParameterName, 'Check this plugin as though it were installed')
            [CompletionResult]::new('--os', '--os', [CompletionResultType]::ParameterName, 'linux, macos, windows: where it must work (repeatable)')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'text (default), concise, json, sarif, github, markdown')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'error (default), warning, info, never')
            [CompletionResult]::new('--baseline', '--baseline', [CompletionResultType]::ParameterName, 'Hide the findings of an earlier JSON report')
            [CompletionResult]::new('--lang', '--lang', [CompletionResultType]::ParameterName, 'en, zh (default: the system''s)')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'auto (default), always, never')
            [CompletionResult]::new('--probe', '--probe', [CompletionResultType]::ParameterName, 'Connect as the agent would, and list the tools')
            [CompletionResult]::new('--run-untrusted', '--run-untrusted', [CompletionResultType]::ParameterName, 'Also start what the agent would hold back for approval')
            [CompletionResult]::new('--assume-trusted', '--assume-trusted', [CompletionResultType]::ParameterName, 'Report as though every approval were given')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Short for --format json')
            [CompletionResult]::new('--watch', '--watch', [CompletionResultType]::ParameterName, 'Check again whenever a file changes')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Fold no long list')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'zdiag;hooks' {
            [CompletionResult]::new('--status', '--status', [CompletionResultType]::ParameterName, 'Only active, shadowed, dropped, disabled, untrusted or ignored ones (repeatable)')
            [CompletionResult]::new('--event', '--event', [CompletionResultType]::ParameterName, 'Show which hooks this event fires, in order')
            [CompletionResult]::new('--tool', '--tool', [CompletionResultType]::ParameterName, 'The tool that is called, or a session''s source such as compact')
            [CompletionResult]::new('--command', '--command', [CompletionResultType]::ParameterName, 'The command that Bash is said to run. It is never run')
            [CompletionResult]::new('--input', '--input', [CompletionResultType]::ParameterName, 'The tool''s input, or parts of the payload (- for stdin)')
            [CompletionResult]::new('--expect', '--expect', [CompletionResultType]::ParameterName, 'allow, deny, ask, context: exit 1 on any other')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'The folder that the agent is opened in')
            [CompletionResult]::new('--home', '--home', [CompletionResultType]::ParameterName, 'The home folder')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'zcode, riot, all (default: each that has files here)')
            [CompletionResult]::new('--zcode-version', '--zcode-version', [CompletionResultType]::ParameterName, 'The ZCode release (default: the installed one)')
            [CompletionResult]::new('--riot-version', '--riot-version', [CompletionResultType]::ParameterName, 'The Riot release (default: the installed one)')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'all (default), user, or workspace for CI')
            [CompletionResult]::new('--plugin', '--plugin', [CompletionResultType]::ParameterName, 'Check this plugin as though it were installed')
            [CompletionResult]::new('--os', '--os', [CompletionResultType]::ParameterName, 'linux, macos, windows: where it must work (repeatable)')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'text (default), concise, json, sarif, github, markdown')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'error (default), warning, info, never')
            [CompletionResult]::new('--baseline', '--baseline', [CompletionResultType]::ParameterName, 'Hide the findings of an earlier JSON report')
            [CompletionResult]::new('--lang', '--lang', [CompletionResultType]::ParameterName, 'en, zh (default: the system''s)')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'auto (default), always, never')
            [CompletionResult]::new('--run', '--run', [CompletionResultType]::ParameterName, 'Run those hooks on a sample payload')
            [CompletionResult]::new('--run-untrusted', '--run-untrusted', [CompletionResultType]::ParameterName, 'Also start what the agent would hold back for approval')
            [CompletionResult]::new('--assume-trusted', '--assume-trusted', [CompletionResultType]::ParameterName, 'Report as though every approval were given')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Short for --format json')
            [CompletionResult]::new('--watch', '--watch', [CompletionResultType]::ParameterName, 'Check again whenever a file changes')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Fold no long list')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'zdiag;plugins' {
            [CompletionResult]::new('--status', '--status', [CompletionResultType]::ParameterName, 'Only active, shadowed, dropped, disabled, untrusted or ignored ones (repeatable)')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'The folder that the agent is opened in')
            [CompletionResult]::new('--home', '--home', [CompletionResultType]::ParameterName, 'The home folder')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'zcode, riot, all (default: each that has files here)')
            [CompletionResult]::new('--zcode-version', '--zcode-version', [CompletionResultType]::ParameterName, 'The ZCode release (default: the installed one)')
            [CompletionResult]::new('--riot-version', '--riot-version', [CompletionResultType]::ParameterName, 'The Riot release (default: the installed one)')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'all (default), user, or workspace for CI')
            [CompletionResult]::new('--plugin', '--plugin', [CompletionResultType]::ParameterName, 'Check this plugin as though it were installed')
            [CompletionResult]::new('--os', '--os', [CompletionResultType]::ParameterName, 'linux, macos, windows: where it must work (repeatable)')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'text (default), concise, json, sarif, github, markdown')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'error (default), warning, info, never')
            [CompletionResult]::new('--baseline', '--baseline', [CompletionResultType]::ParameterName, 'Hide the findings of an earlier JSON report')
            [CompletionResult]::new('--lang', '--lang', [CompletionResultType]::ParameterName, 'en, zh (default: the system''s)')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'auto (default), always, never')
            [CompletionResult]::new('--assume-trusted', '--assume-trusted', [CompletionResultType]::ParameterName, 'Report as though every approval were given')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Short for --format json')
            [CompletionResult]::new('--watch', '--watch', [CompletionResultType]::ParameterName, 'Check again whenever a file changes')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Fold no long list')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'zdiag;agents' {
            [CompletionResult]::new('--status', '--status', [CompletionResultType]::ParameterName, 'Only active, shadowed, dropped, disabled, untrusted or ignored ones (repeatable)')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'The folder that the agent is opened in')
            [CompletionResult]::new('--home', '--home', [CompletionResultType]::ParameterName, 'The home folder')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'zcode, riot, all (default: each that has files here)')
            [CompletionResult]::new('--zcode-version', '--zcode-version', [CompletionResultType]::ParameterName, 'The ZCode release (default: the installed one)')
            [CompletionResult]::new('--riot-version', '--riot-version', [CompletionResultType]::ParameterName, 'The Riot release (default: the installed one)')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'all (default), user, or workspace for CI')
            [CompletionResult]::new('--plugin', '--plugin', [CompletionResultType]::ParameterName, 'Check this plugin as though it were installed')
            [CompletionResult]::new('--os', '--os', [CompletionResultType]::ParameterName, 'linux, macos, windows: where it must work (repeatable)')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'text (default), concise, json, sarif, github, markdown')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'error (default), warning, info, never')
            [CompletionResult]::new('--baseline', '--baseline', [CompletionResultType]::ParameterName, 'Hide the findings of an earlier JSON report')
            [CompletionResult]::new('--lang', '--lang', [CompletionResultType]::ParameterName, 'en, zh (default: the system''s)')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'auto (default), always, never')
            [CompletionResult]::new('--print', '--print', [CompletionResultType]::ParameterName, 'Show the instruction text that the model gets')
            [CompletionResult]::new('--assume-trusted', '--assume-trusted', [CompletionResultType]::ParameterName, 'Report as though every approval were given')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Short for --format json')
            [CompletionResult]::new('--watch', '--watch', [CompletionResultType]::ParameterName, 'Check again whenever a file changes')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Fold no long list')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'zdiag;context' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'The folder that the agent is opened in')
            [CompletionResult]::new('--home', '--home', [CompletionResultType]::ParameterName, 'The home folder')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'zcode, riot, all (default: each that has files here)')
            [CompletionResult]::new('--zcode-version', '--zcode-version', [CompletionResultType]::ParameterName, 'The ZCode release (default: the installed one)')
            [CompletionResult]::new('--riot-version', '--riot-version', [CompletionResultType]::ParameterName, 'The Riot release (default: the installed one)')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'all (default), user, or workspace for CI')
            [CompletionResult]::new('--plugin', '--plugin', [CompletionResultType]::ParameterName, 'Check this plugin as though it were installed')
            [CompletionResult]::new('--os', '--os', [CompletionResultType]::ParameterName, 'linux, macos, windows: where it must work (repeatable)')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'text (default), concise, json, sarif, github, markdown')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'error (default), warning, info, never')
            [CompletionResult]::new('--baseline', '--baseline', [CompletionResultType]::ParameterName, 'Hide the findings of an earlier JSON report')
            [CompletionResult]::new('--lang', '--lang', [CompletionResultType]::ParameterName, 'en, zh (default: the system''s)')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'auto (default), always, never')
            [CompletionResult]::new('--probe', '--probe', [CompletionResultType]::ParameterName, 'Connect as the agent would, and list the tools')
            [CompletionResult]::new('--run-untrusted', '--run-untrusted', [CompletionResultType]::ParameterName, 'Also start what the agent would hold back for approval')
            [CompletionResult]::new('--assume-trusted', '--assume-trusted', [CompletionResultType]::ParameterName, 'Report as though every approval were given')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Short for --format json')
            [CompletionResult]::new('--watch', '--watch', [CompletionResultType]::ParameterName, 'Check again whenever a file changes')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Fold no long list')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'zdiag;report' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'The folder that the agent is opened in')
            [CompletionResult]::new('--home', '--home', [CompletionResultType]::ParameterName, 'The home folder')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'zcode, riot, all (default: each that has files here)')
            [CompletionResult]::new('--zcode-version', '--zcode-version', [CompletionResultType]::ParameterName, 'The ZCode release (default: the installed one)')
            [CompletionResult]::new('--riot-version', '--riot-version', [CompletionResultType]::ParameterName, 'The Riot release (default: the installed one)')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'all (default), user, or workspace for CI')
            [CompletionResult]::new('--plugin', '--plugin', [CompletionResultType]::ParameterName, 'Check this plugin as though it were installed')
            [CompletionResult]::new('--os', '--os', [CompletionResultType]::ParameterName, 'linux, macos, windows: where it must work (repeatable)')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'text (default), concise, json, sarif, github, markdown')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'error (default), warning, info, never')
            [CompletionResult]::new('--baseline', '--baseline', [CompletionResultType]::ParameterName, 'Hide the findings of an earlier JSON report')
            [CompletionResult]::new('--lang', '--lang', [CompletionResultType]::ParameterName, 'en, zh (default: the system''s)')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'auto (default), always, never')
            [CompletionResult]::new('--assume-trusted', '--assume-trusted', [CompletionResultType]::ParameterName, 'Report as though every approval were given')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Short for --format json')
            [CompletionResult]::new('--watch', '--watch', [CompletionResultType]::ParameterName, 'Check again whenever a file changes')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Fold no long list')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'zdiag;fix' {
            [CompletionResult]::new('--rule', '--rule', [CompletionResultType]::ParameterName, 'Mend only this rule''s findings (repeatable)')
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'Fix this one thing even if it loses a limit (repeatable)')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'The folder that the agent is opened in')
            [CompletionResult]::new('--home', '--home', [CompletionResultType]::ParameterName, 'The home folder')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'zcode, riot, all (default: each that has files here)')
            [CompletionResult]::new('--zcode-version', '--zcode-version', [CompletionResultType]::ParameterName, 'The ZCode release (default: the installed one)')
            [CompletionResult]::new('--riot-version', '--riot-version', [CompletionResultType]::ParameterName, 'The Riot release (default: the installed one)')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'all (default), user, or workspace for CI')
            [CompletionResult]::new('--plugin', '--plugin', [CompletionResultType]::ParameterName, 'Check this plugin as though it were installed')
            [CompletionResult]::new('--os', '--os', [CompletionResultType]::ParameterName, 'linux, macos, windows: where it must work (repeatable)')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'text (default), concise, json, sarif, github, markdown')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'error (default), warning, info, never')
            [CompletionResult]::new('--baseline', '--baseline', [CompletionResultType]::ParameterName, 'Hide the findings of an earlier JSON report')
            [CompletionResult]::new('--lang', '--lang', [CompletionResultType]::ParameterName, 'en, zh (default: the system''s)')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'auto (default), always, never')
            [CompletionResult]::new('--write', '--write', [CompletionResultType]::ParameterName, 'Apply the changes instead of only showing them')
            [CompletionResult]::new('--unsafe', '--unsafe', [CompletionResultType]::ParameterName, 'Also make fixes that guess, delete text or move files')
            [CompletionResult]::new('--undo', '--undo', [CompletionResultType]::ParameterName, 'Take back this project''s last --write')
            [CompletionResult]::new('--assume-trusted', '--assume-trusted', [CompletionResultType]::ParameterName, 'Report as though every approval were given')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Short for --format json')
            [CompletionResult]::new('--watch', '--watch', [CompletionResultType]::ParameterName, 'Check again whenever a file changes')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Fold no long list')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'zdiag;migrate' {
            [CompletionResult]::new('--from', '--from', [CompletionResultType]::ParameterName, 'claude, codex, cursor, opencode, riot, zcode')
            [CompletionResult]::new('--to', '--to', [CompletionResultType]::ParameterName, 'zcode (default), riot')
            [CompletionResult]::new('--only', '--only', [CompletionResultType]::ParameterName, 'skill, command, mcp, hook, plugin, instructions, subagent (repeatable)')
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'Carry this one thing even if it loses a limit (repeatable)')
            [CompletionResult]::new('--keep', '--keep', [CompletionResultType]::ParameterName, 'Keep this copy as it is, in a conflict or if its original is gone (repeatable)')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'The folder that the agent is opened in')
            [CompletionResult]::new('--home', '--home', [CompletionResultType]::ParameterName, 'The home folder')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'zcode, riot, all (default: each that has files here)')
            [CompletionResult]::new('--zcode-version', '--zcode-version', [CompletionResultType]::ParameterName, 'The ZCode release (default: the installed one)')
            [CompletionResult]::new('--riot-version', '--riot-version', [CompletionResultType]::ParameterName, 'The Riot release (default: the installed one)')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'all (default), user, or workspace for CI')
            [CompletionResult]::new('--plugin', '--plugin', [CompletionResultType]::ParameterName, 'Check this plugin as though it were installed')
            [CompletionResult]::new('--os', '--os', [CompletionResultType]::ParameterName, 'linux, macos, windows: where it must work (repeatable)')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'text (default), concise, json, sarif, github, markdown')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'error (default), warning, info, never')
            [CompletionResult]::new('--baseline', '--baseline', [CompletionResultType]::ParameterName, 'Hide the findings of an earlier JSON report')
            [CompletionResult]::new('--lang', '--lang', [CompletionResultType]::ParameterName, 'en, zh (default: the system''s)')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'auto (default), always, never')
            [CompletionResult]::new('--write', '--write', [CompletionResultType]::ParameterName, 'Write the copies instead of only showing the plan')
            [CompletionResult]::new('--private-to-user', '--private-to-user', [CompletionResultType]::ParameterName, 'Send this project''s private servers to the user config, for every project')
            [CompletionResult]::new('--prune', '--prune', [CompletionResultType]::ParameterName, 'Remove unedited copies whose original is gone')
            [CompletionResult]::new('--assume-trusted', '--assume-trusted', [CompletionResultType]::ParameterName, 'Report as though every approval were given')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Short for --format json')
            [CompletionResult]::new('--watch', '--watch', [CompletionResultType]::ParameterName, 'Check again whenever a file changes')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Fold no long list')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'zdiag;diff' {
            [CompletionResult]::new('--upgrade', '--upgrade', [CompletionResultType]::ParameterName, 'Compare with a later release (default: the newest)')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'The folder that the agent is opened in')
            [CompletionResult]::new('--home', '--home', [CompletionResultType]::ParameterName, 'The home folder')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'zcode, riot, all (default: each that has files here)')
            [CompletionResult]::new('--zcode-version', '--zcode-version', [CompletionResultType]::ParameterName, 'The ZCode release (default: the installed one)')
            [CompletionResult]::new('--riot-version', '--riot-version', [CompletionResultType]::ParameterName, 'The Riot release (default: the installed one)')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'all (default), user, or workspace for CI')
            [CompletionResult]::new('--plugin', '--plugin', [CompletionResultType]::ParameterName, 'Check this plugin as though it were installed')
            [CompletionResult]::new('--os', '--os', [CompletionResultType]::ParameterName, 'linux, macos, windows: where it must work (repeatable)')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'text (default), concise, json, sarif, github, markdown')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'error (default), warning, info, never')
            [CompletionResult]::new('--baseline', '--baseline', [CompletionResultType]::ParameterName, 'Hide the findings of an earlier JSON report')
            [CompletionResult]::new('--lang', '--lang', [CompletionResultType]::ParameterName, 'en, zh (default: the system''s)')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'auto (default), always, never')
            [CompletionResult]::new('--assume-trusted', '--assume-trusted', [CompletionResultType]::ParameterName, 'Report as though every approval were given')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Short for --format json')
            [CompletionResult]::new('--watch', '--watch', [CompletionResultType]::ParameterName, 'Check again whenever a file changes')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Fold no long list')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'zdiag;guide' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'The folder that the agent is opened in')
            [CompletionResult]::new('--home', '--home', [CompletionResultType]::ParameterName, 'The home folder')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'zcode, riot, all (default: each that has files here)')
            [CompletionResult]::new('--zcode-version', '--zcode-version', [CompletionResultType]::ParameterName, 'The ZCode release (default: the installed one)')
            [CompletionResult]::new('--riot-version', '--riot-version', [CompletionResultType]::ParameterName, 'The Riot release (default: the installed one)')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'all (default), user, or workspace for CI')
            [CompletionResult]::new('--plugin', '--plugin', [CompletionResultType]::ParameterName, 'Check this plugin as though it were installed')
            [CompletionResult]::new('--os', '--os', [CompletionResultType]::ParameterName, 'linux, macos, windows: where it must work (repeatable)')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'text (default), concise, json, sarif, github, markdown')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'error (default), warning, info, never')
            [CompletionResult]::new('--baseline', '--baseline', [CompletionResultType]::ParameterName, 'Hide the findings of an earlier JSON report')
            [CompletionResult]::new('--lang', '--lang', [CompletionResultType]::ParameterName, 'en, zh (default: the system''s)')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'auto (default), always, never')
            [CompletionResult]::new('--assume-trusted', '--assume-trusted', [CompletionResultType]::ParameterName, 'Report as though every approval were given')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Short for --format json')
            [CompletionResult]::new('--watch', '--watch', [CompletionResultType]::ParameterName, 'Check again whenever a file changes')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Fold no long list')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'zdiag;explain' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'The folder that the agent is opened in')
            [CompletionResult]::new('--home', '--home', [CompletionResultType]::ParameterName, 'The home folder')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'zcode, riot, all (default: each that has files here)')
            [CompletionResult]::new('--zcode-version', '--zcode-version', [CompletionResultType]::ParameterName, 'The ZCode release (default: the installed one)')
            [CompletionResult]::new('--riot-version', '--riot-version', [CompletionResultType]::ParameterName, 'The Riot release (default: the installed one)')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'all (default), user, or workspace for CI')
            [CompletionResult]::new('--plugin', '--plugin', [CompletionResultType]::ParameterName, 'Check this plugin as though it were installed')
            [CompletionResult]::new('--os', '--os', [CompletionResultType]::ParameterName, 'linux, macos, windows: where it must work (repeatable)')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'text (default), concise, json, sarif, github, markdown')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'error (default), warning, info, never')
            [CompletionResult]::new('--baseline', '--baseline', [CompletionResultType]::ParameterName, 'Hide the findings of an earlier JSON report')
            [CompletionResult]::new('--lang', '--lang', [CompletionResultType]::ParameterName, 'en, zh (default: the system''s)')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'auto (default), always, never')
            [CompletionResult]::new('--assume-trusted', '--assume-trusted', [CompletionResultType]::ParameterName, 'Report as though every approval were given')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Short for --format json')
            [CompletionResult]::new('--watch', '--watch', [CompletionResultType]::ParameterName, 'Check again whenever a file changes')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Fold no long list')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'zdiag;lsp' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'The folder that the agent is opened in')
            [CompletionResult]::new('--home', '--home', [CompletionResultType]::ParameterName, 'The home folder')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'zcode, riot, all (default: each that has files here)')
            [CompletionResult]::new('--zcode-version', '--zcode-version', [CompletionResultType]::ParameterName, 'The ZCode release (default: the installed one)')
            [CompletionResult]::new('--riot-version', '--riot-version', [CompletionResultType]::ParameterName, 'The Riot release (default: the installed one)')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'all (default), user, or workspace for CI')
            [CompletionResult]::new('--plugin', '--plugin', [CompletionResultType]::ParameterName, 'Check this plugin as though it were installed')
            [CompletionResult]::new('--os', '--os', [CompletionResultType]::ParameterName, 'linux, macos, windows: where it must work (repeatable)')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'text (default), concise, json, sarif, github, markdown')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'error (default), warning, info, never')
            [CompletionResult]::new('--baseline', '--baseline', [CompletionResultType]::ParameterName, 'Hide the findings of an earlier JSON report')
            [CompletionResult]::new('--lang', '--lang', [CompletionResultType]::ParameterName, 'en, zh (default: the system''s)')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'auto (default), always, never')
            [CompletionResult]::new('--stdio', '--stdio', [CompletionResultType]::ParameterName, 'Some editors pass this to every server')
            [CompletionResult]::new('--assume-trusted', '--assume-trusted', [CompletionResultType]::ParameterName, 'Report as though every approval were given')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Short for --format json')
            [CompletionResult]::new('--watch', '--watch', [CompletionResultType]::ParameterName, 'Check again whenever a file changes')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Fold no long list')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'zdiag;agent-hook' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'The folder that the agent is opened in')
            [CompletionResult]::new('--home', '--home', [CompletionResultType]::ParameterName, 'The home folder')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'zcode, riot, all (default: each that has files here)')
            [CompletionResult]::new('--zcode-version', '--zcode-version', [CompletionResultType]::ParameterName, 'The ZCode release (default: the installed one)')
            [CompletionResult]::new('--riot-version', '--riot-version', [CompletionResultType]::ParameterName, 'The Riot release (default: the installed one)')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'all (default), user, or workspace for CI')
            [CompletionResult]::new('--plugin', '--plugin', [CompletionResultType]::ParameterName, 'Check this plugin as though it were installed')
            [CompletionResult]::new('--os', '--os', [CompletionResultType]::ParameterName, 'linux, macos, windows: where it must work (repeatable)')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'text (default), concise, json, sarif, github, markdown')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'error (default), warning, info, never')
            [CompletionResult]::new('--baseline', '--baseline', [CompletionResultType]::ParameterName, 'Hide the findings of an earlier JSON report')
            [CompletionResult]::new('--lang', '--lang', [CompletionResultType]::ParameterName, 'en, zh (default: the system''s)')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'auto (default), always, never')
            [CompletionResult]::new('--assume-trusted', '--assume-trusted', [CompletionResultType]::ParameterName, 'Report as though every approval were given')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Short for --format json')
            [CompletionResult]::new('--watch', '--watch', [CompletionResultType]::ParameterName, 'Check again whenever a file changes')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Fold no long list')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'zdiag;schema' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'The folder that the agent is opened in')
            [CompletionResult]::new('--home', '--home', [CompletionResultType]::ParameterName, 'The home folder')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'zcode, riot, all (default: each that has files here)')
            [CompletionResult]::new('--zcode-version', '--zcode-version', [CompletionResultType]::ParameterName, 'The ZCode release (default: the installed one)')
            [CompletionResult]::new('--riot-version', '--riot-version', [CompletionResultType]::ParameterName, 'The Riot release (default: the installed one)')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'all (default), user, or workspace for CI')
            [CompletionResult]::new('--plugin', '--plugin', [CompletionResultType]::ParameterName, 'Check this plugin as though it were installed')
            [CompletionResult]::new('--os', '--os', [CompletionResultType]::ParameterName, 'linux, macos, windows: where it must work (repeatable)')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'text (default), concise, json, sarif, github, markdown')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'error (default), warning, info, never')
            [CompletionResult]::new('--baseline', '--baseline', [CompletionResultType]::ParameterName, 'Hide the findings of an earlier JSON report')
            [CompletionResult]::new('--lang', '--lang', [CompletionResultType]::ParameterName, 'en, zh (default: the system''s)')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'auto (default), always, never')
            [CompletionResult]::new('--assume-trusted', '--assume-trusted', [CompletionResultType]::ParameterName, 'Report as though every approval were given')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Short for --format json')
            [CompletionResult]::new('--watch', '--watch', [CompletionResultType]::ParameterName, 'Check again whenever a file changes')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Fold no long list')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'zdiag;completions' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'The folder that the agent is opened in')
            [CompletionResult]::new('--home', '--home', [CompletionResultType]::ParameterName, 'The home folder')
            [CompletionResult]::new('--host', '--host', [CompletionResultType]::ParameterName, 'zcode, riot, all (default: each that has files here)')
            [CompletionResult]::new('--zcode-version', '--zcode-version', [CompletionResultType]::ParameterName, 'The ZCode release (default: the installed one)')
            [CompletionResult]::new('--riot-version', '--riot-version', [CompletionResultType]::ParameterName, 'The Riot release (default: the installed one)')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'all (default), user, or workspace for CI')
            [CompletionResult]::new('--plugin', '--plugin', [CompletionResultType]::ParameterName, 'Check this plugin as though it were installed')
            [CompletionResult]::new('--os', '--os', [CompletionResultType]::ParameterName, 'linux, macos, windows: where it must work (repeatable)')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'text (default), concise, json, sarif, github, markdown')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'error (default), warning, info, never')
            [CompletionResult]::new('--baseline', '--baseline', [CompletionResultType]::ParameterName, 'Hide the findings of an earlier JSON report')
            [CompletionResult]::new('--lang', '--lang', [CompletionResultType]::ParameterName, 'en, zh (default: the system''s)')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'auto (default), always, never')
            [CompletionResult]::new('--assume-trusted', '--assume-trusted', [CompletionResultType]::ParameterName, 'Report as though every approval were given')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Short for --format json')
            [CompletionResult]::new('--watch', '--watch', [CompletionResultType]::ParameterName, 'Check again whenever a file changes')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Fold no long list')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'As --all, and show notes in full')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'zdiag;help' {
            [CompletionResult]::new('doctor', 'doctor', [CompletionResultType]::ParameterValue, 'Check everything (the default)')
            [CompletionResult]::new('why', 'why', [CompletionResultType]::ParameterValue, 'Tell the story of one name or file')
            [CompletionResult]::new('skills', 'skills', [CompletionResultType]::ParameterValue, 'List skills and their problems')
            [CompletionResult]::new('commands', 'commands', [CompletionResultType]::ParameterValue, 'List slash commands and their problems')
            [CompletionResult]::new('mcp', 'mcp', [CompletionResultType]::ParameterValue, 'List MCP servers and their problems')
            [CompletionResult]::new('hooks', 'hooks', [CompletionResultType]::ParameterValue, 'List hooks and their problems')
            [CompletionResult]::new('plugins', 'plugins', [CompletionResultType]::ParameterValue, 'List plugins and their problems')
            [CompletionResult]::new('agents', 'agents', [CompletionResultType]::ParameterValue, 'List the AGENTS.md chain and subagents')
            [CompletionResult]::new('context', 'context', [CompletionResultType]::ParameterValue, 'Show what the set-up costs the model, and what to cut')
            [CompletionResult]::new('report', 'report', [CompletionResultType]::ParameterValue, 'Print a short report to paste into a bug report or a chat')
            [CompletionResult]::new('fix', 'fix', [CompletionResultType]::ParameterValue, 'Show, apply or undo the mechanical fixes')
            [CompletionResult]::new('migrate', 'migrate', [CompletionResultType]::ParameterValue, 'Copy a set-up over from another agent')
            [CompletionResult]::new('diff', 'diff', [CompletionResultType]::ParameterValue, 'Compare with an earlier report, or with a later ZCode')
            [CompletionResult]::new('guide', 'guide', [CompletionResultType]::ParameterValue, 'Print the troubleshooting tables')
            [CompletionResult]::new('explain', 'explain', [CompletionResultType]::ParameterValue, 'Explain one rule, or list them all')
            [CompletionResult]::new('lsp', 'lsp', [CompletionResultType]::ParameterValue, 'Run the language server, for an editor')
            [CompletionResult]::new('agent-hook', 'agent-hook', [CompletionResultType]::ParameterValue, 'Answer ZCode''s hooks, for the zdiag plugin')
            [CompletionResult]::new('schema', 'schema', [CompletionResultType]::ParameterValue, 'Print a file''s JSON Schema, for an editor')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print shell completions')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'zdiag;help;doctor' {
            break
        }
        'zdiag;help;why' {
            break
        }
        'zdiag;help;skills' {
            break
        }
        'zdiag;help;commands' {
            break
        }
        'zdiag;help;mcp' {
            break
        }
        'zdiag;help;hooks' {
            break
        }
        'zdiag;help;plugins' {
            break
        }
        'zdiag;help;agents' {
            break
        }
        'zdiag;help;context' {
            break
        }
        'zdiag;help;report' {
            break
        }
        'zdiag;help;fix' {
            break
        }
        'zdiag;help;migrate' {
            break
        }
        'zdiag;help;diff' {
            break
        }
        'zdiag;help;guide' {
            break
        }
        'zdiag;help;explain' {
            break
        }
        'zdiag;help;lsp' {
            break
        }
        'zdiag;help;agent-hook' {
            break
        }
        'zdiag;help;schema' {
            break
        }
        'zdiag;help;completions' {
            break
        }
        'zdiag;help;help' {
            break
        }
    })

    $completions.Where{ $_.CompletionText -like "$wordToComplete*" } |
        Sort-Object -Property ListItemText
}
