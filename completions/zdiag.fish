# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_zdiag_global_optspecs
    string join \n C= home= host= zcode-version= riot-version= scope= plugin= assume-trusted os= format= json fail-on= baseline= no-baseline prune-baseline watch lang= color= all v/verbose h/help V/version
end

function __fish_zdiag_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_zdiag_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_zdiag_using_subcommand
    set -l cmd (__fish_zdiag_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c zdiag -n "__fish_zdiag_needs_command" -s C -d 'Run as if the agent were opened in DIR' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_needs_command" -l home -d 'Use DIR as the home folder' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_needs_command" -l host -d 'zcode, riot, all (default: those set up here)' -r -f -a "zcode\t''
riot\t''
all\t''"
complete -c zdiag -n "__fish_zdiag_needs_command" -l zcode-version -d 'The ZCode release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_needs_command" -l riot-version -d 'The Riot release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_needs_command" -l scope -d 'all (default), user, or workspace for CI' -r -f -a "all\t''
user\t''
workspace\t''"
complete -c zdiag -n "__fish_zdiag_needs_command" -l plugin -d 'Check this plugin as if it were installed' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_needs_command" -l os -d 'Check for these systems: linux, macos, windows' -r -f -a "linux\t''
macos\t''
windows\t''"
complete -c zdiag -n "__fish_zdiag_needs_command" -l format -d 'text, concise, json, sarif, github, markdown' -r -f -a "text\t''
json\t''
sarif\t''
github\t''
markdown\t''
concise\t''"
complete -c zdiag -n "__fish_zdiag_needs_command" -l fail-on -d 'Exit 1 on: error (default), warning, info, never' -r -f -a "error\t''
warning\t''
info\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_needs_command" -l baseline -d 'Hide the findings that this JSON report has' -r -F
complete -c zdiag -n "__fish_zdiag_needs_command" -l lang -d 'en, zh (default: the system\'s)' -r -f -a "en\t''
zh\t''"
complete -c zdiag -n "__fish_zdiag_needs_command" -l color -d 'auto (default), always, never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_needs_command" -l assume-trusted -d 'Assume that everything has been approved'
complete -c zdiag -n "__fish_zdiag_needs_command" -l json -d 'Same as --format json'
complete -c zdiag -n "__fish_zdiag_needs_command" -l no-baseline -d 'Ignore the baseline that zdiag.toml names'
complete -c zdiag -n "__fish_zdiag_needs_command" -l prune-baseline -d 'Remove fixed findings from the baseline file'
complete -c zdiag -n "__fish_zdiag_needs_command" -l watch -d 'Check again whenever a file changes'
complete -c zdiag -n "__fish_zdiag_needs_command" -l all -d 'Show every entry of long lists'
complete -c zdiag -n "__fish_zdiag_needs_command" -s v -l verbose -d 'Same as --all, and show notes in full'
complete -c zdiag -n "__fish_zdiag_needs_command" -s h -l help -d 'Print help'
complete -c zdiag -n "__fish_zdiag_needs_command" -s V -l version -d 'Print the version'
complete -c zdiag -n "__fish_zdiag_needs_command" -f -a "doctor" -d 'Check everything (the default)'
complete -c zdiag -n "__fish_zdiag_needs_command" -f -a "why" -d 'Explain why a name or file does or does not load'
complete -c zdiag -n "__fish_zdiag_needs_command" -f -a "skills" -d 'List skills and their problems'
complete -c zdiag -n "__fish_zdiag_needs_command" -f -a "commands" -d 'List slash commands and their problems'
complete -c zdiag -n "__fish_zdiag_needs_command" -f -a "mcp" -d 'List MCP servers and their problems'
complete -c zdiag -n "__fish_zdiag_needs_command" -f -a "hooks" -d 'List hooks and their problems'
complete -c zdiag -n "__fish_zdiag_needs_command" -f -a "plugins" -d 'List plugins and their problems'
complete -c zdiag -n "__fish_zdiag_needs_command" -f -a "agents" -d 'List AGENTS.md files, subagents and their problems'
complete -c zdiag -n "__fish_zdiag_needs_command" -f -a "context" -d 'Show how much context your set-up uses, and what to cut'
complete -c zdiag -n "__fish_zdiag_needs_command" -f -a "report" -d 'Print a short report to paste into an issue or a chat'
complete -c zdiag -n "__fish_zdiag_needs_command" -f -a "fix" -d 'Preview, apply or undo automatic fixes'
complete -c zdiag -n "__fish_zdiag_needs_command" -f -a "migrate" -d 'Copy a set-up from another agent'
complete -c zdiag -n "__fish_zdiag_needs_command" -f -a "diff" -d 'Compare with an earlier report or a later release'
complete -c zdiag -n "__fish_zdiag_needs_command" -f -a "guide" -d 'Show the usual symptoms, causes and fixes'
complete -c zdiag -n "__fish_zdiag_needs_command" -f -a "explain" -d 'Explain one rule, or list them all'
complete -c zdiag -n "__fish_zdiag_needs_command" -f -a "lsp" -d 'Run the language server, for an editor'
complete -c zdiag -n "__fish_zdiag_needs_command" -f -a "agent-hook" -d 'Check the agent\'s edits, for the zdiag plugin'
complete -c zdiag -n "__fish_zdiag_needs_command" -f -a "schema" -d 'Print a config file\'s JSON Schema, for an editor'
complete -c zdiag -n "__fish_zdiag_needs_command" -f -a "completions" -d 'Print shell completions'
complete -c zdiag -n "__fish_zdiag_using_subcommand doctor" -s C -d 'Run as if the agent were opened in DIR' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand doctor" -l home -d 'Use DIR as the home folder' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand doctor" -l host -d 'zcode, riot, all (default: those set up here)' -r -f -a "zcode\t''
riot\t''
all\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand doctor" -l zcode-version -d 'The ZCode release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand doctor" -l riot-version -d 'The Riot release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand doctor" -l scope -d 'all (default), user, or workspace for CI' -r -f -a "all\t''
user\t''
workspace\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand doctor" -l plugin -d 'Check this plugin as if it were installed' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand doctor" -l os -d 'Check for these systems: linux, macos, windows' -r -f -a "linux\t''
macos\t''
windows\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand doctor" -l format -d 'text, concise, json, sarif, github, markdown' -r -f -a "text\t''
json\t''
sarif\t''
github\t''
markdown\t''
concise\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand doctor" -l fail-on -d 'Exit 1 on: error (default), warning, info, never' -r -f -a "error\t''
warning\t''
info\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand doctor" -l baseline -d 'Hide the findings that this JSON report has' -r -F
complete -c zdiag -n "__fish_zdiag_using_subcommand doctor" -l lang -d 'en, zh (default: the system\'s)' -r -f -a "en\t''
zh\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand doctor" -l color -d 'auto (default), always, never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand doctor" -l assume-trusted -d 'Assume that everything has been approved'
complete -c zdiag -n "__fish_zdiag_using_subcommand doctor" -l json -d 'Same as --format json'
complete -c zdiag -n "__fish_zdiag_using_subcommand doctor" -l no-baseline -d 'Ignore the baseline that zdiag.toml names'
complete -c zdiag -n "__fish_zdiag_using_subcommand doctor" -l prune-baseline -d 'Remove fixed findings from the baseline file'
complete -c zdiag -n "__fish_zdiag_using_subcommand doctor" -l watch -d 'Check again whenever a file changes'
complete -c zdiag -n "__fish_zdiag_using_subcommand doctor" -l all -d 'Show every entry of long lists'
complete -c zdiag -n "__fish_zdiag_using_subcommand doctor" -s v -l verbose -d 'Same as --all, and show notes in full'
complete -c zdiag -n "__fish_zdiag_using_subcommand doctor" -s h -l help -d 'Print help'
complete -c zdiag -n "__fish_zdiag_using_subcommand why" -s C -d 'Run as if the agent were opened in DIR' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand why" -l home -d 'Use DIR as the home folder' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand why" -l host -d 'zcode, riot, all (default: those set up here)' -r -f -a "zcode\t''
riot\t''
all\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand why" -l zcode-version -d 'The ZCode release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand why" -l riot-version -d 'The Riot release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand why" -l scope -d 'all (default), user, or workspace for CI' -r -f -a "all\t''
user\t''
workspace\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand why" -l plugin -d 'Check this plugin as if it were installed' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand why" -l os -d 'Check for these systems: linux, macos, windows' -r -f -a "linux\t''
macos\t''
windows\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand why" -l format -d 'text, concise, json, sarif, github, markdown' -r -f -a "text\t''
json\t''
sarif\t''
github\t''
markdown\t''
concise\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand why" -l fail-on -d 'Exit 1 on: error (default), warning, info, never' -r -f -a "error\t''
warning\t''
info\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand why" -l baseline -d 'Hide the findings that this JSON report has' -r -F
complete -c zdiag -n "__fish_zdiag_using_subcommand why" -l lang -d 'en, zh (default: the system\'s)' -r -f -a "en\t''
zh\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand why" -l color -d 'auto (default), always, never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand why" -l assume-trusted -d 'Assume that everything has been approved'
complete -c zdiag -n "__fish_zdiag_using_subcommand why" -l json -d 'Same as --format json'
complete -c zdiag -n "__fish_zdiag_using_subcommand why" -l no-baseline -d 'Ignore the baseline that zdiag.toml names'
complete -c zdiag -n "__fish_zdiag_using_subcommand why" -l prune-baseline -d 'Remove fixed findings from the baseline file'
complete -c zdiag -n "__fish_zdiag_using_subcommand why" -l watch -d 'Check again whenever a file changes'
complete -c zdiag -n "__fish_zdiag_using_subcommand why" -l all -d 'Show every entry of long lists'
complete -c zdiag -n "__fish_zdiag_using_subcommand why" -s v -l verbose -d 'Same as --all, and show notes in full'
complete -c zdiag -n "__fish_zdiag_using_subcommand why" -s h -l help -d 'Print help'
complete -c zdiag -n "__fish_zdiag_using_subcommand skills" -l status -d 'Show only active, shadowed, dropped, disabled, untrusted or ignored entries' -r -f -a "active\t'The host loads it'
shadowed\t'It is valid, but another copy wins'
dropped\t'The host reads it and rejects it, or rejects the file that holds it'
disabled\t'A switch turns it off'
untrusted\t'It waits for the user\'s approval in the host'
ignored\t'It sits where the host never looks'"
complete -c zdiag -n "__fish_zdiag_using_subcommand skills" -s C -d 'Run as if the agent were opened in DIR' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand skills" -l home -d 'Use DIR as the home folder' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand skills" -l host -d 'zcode, riot, all (default: those set up here)' -r -f -a "zcode\t''
riot\t''
all\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand skills" -l zcode-version -d 'The ZCode release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand skills" -l riot-version -d 'The Riot release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand skills" -l scope -d 'all (default), user, or workspace for CI' -r -f -a "all\t''
user\t''
workspace\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand skills" -l plugin -d 'Check this plugin as if it were installed' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand skills" -l os -d 'Check for these systems: linux, macos, windows' -r -f -a "linux\t''
macos\t''
windows\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand skills" -l format -d 'text, concise, json, sarif, github, markdown' -r -f -a "text\t''
json\t''
sarif\t''
github\t''
markdown\t''
concise\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand skills" -l fail-on -d 'Exit 1 on: error (default), warning, info, never' -r -f -a "error\t''
warning\t''
info\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand skills" -l baseline -d 'Hide the findings that this JSON report has' -r -F
complete -c zdiag -n "__fish_zdiag_using_subcommand skills" -l lang -d 'en, zh (default: the system\'s)' -r -f -a "en\t''
zh\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand skills" -l color -d 'auto (default), always, never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand skills" -l listing -d 'Show the list of skills that the model gets'
complete -c zdiag -n "__fish_zdiag_using_subcommand skills" -l assume-trusted -d 'Assume that everything has been approved'
complete -c zdiag -n "__fish_zdiag_using_subcommand skills" -l json -d 'Same as --format json'
complete -c zdiag -n "__fish_zdiag_using_subcommand skills" -l no-baseline -d 'Ignore the baseline that zdiag.toml names'
complete -c zdiag -n "__fish_zdiag_using_subcommand skills" -l prune-baseline -d 'Remove fixed findings from the baseline file'
complete -c zdiag -n "__fish_zdiag_using_subcommand skills" -l watch -d 'Check again whenever a file changes'
complete -c zdiag -n "__fish_zdiag_using_subcommand skills" -l all -d 'Show every entry of long lists'
complete -c zdiag -n "__fish_zdiag_using_subcommand skills" -s v -l verbose -d 'Same as --all, and show notes in full'
complete -c zdiag -n "__fish_zdiag_using_subcommand skills" -s h -l help -d 'Print help'
complete -c zdiag -n "__fish_zdiag_using_subcommand commands" -l status -d 'Show only active, shadowed, dropped, disabled, untrusted or ignored entries' -r -f -a "active\t'The host loads it'
shadowed\t'It is valid, but another copy wins'
dropped\t'The host reads it and rejects it, or rejects the file that holds it'
disabled\t'A switch turns it off'
untrusted\t'It waits for the user\'s approval in the host'
ignored\t'It sits where the host never looks'"
complete -c zdiag -n "__fish_zdiag_using_subcommand commands" -l args -d 'Show the prompt of NAME with these arguments' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand commands" -s C -d 'Run as if the agent were opened in DIR' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand commands" -l home -d 'Use DIR as the home folder' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand commands" -l host -d 'zcode, riot, all (default: those set up here)' -r -f -a "zcode\t''
riot\t''
all\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand commands" -l zcode-version -d 'The ZCode release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand commands" -l riot-version -d 'The Riot release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand commands" -l scope -d 'all (default), user, or workspace for CI' -r -f -a "all\t''
user\t''
workspace\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand commands" -l plugin -d 'Check this plugin as if it were installed' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand commands" -l os -d 'Check for these systems: linux, macos, windows' -r -f -a "linux\t''
macos\t''
windows\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand commands" -l format -d 'text, concise, json, sarif, github, markdown' -r -f -a "text\t''
json\t''
sarif\t''
github\t''
markdown\t''
concise\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand commands" -l fail-on -d 'Exit 1 on: error (default), warning, info, never' -r -f -a "error\t''
warning\t''
info\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand commands" -l baseline -d 'Hide the findings that this JSON report has' -r -F
complete -c zdiag -n "__fish_zdiag_using_subcommand commands" -l lang -d 'en, zh (default: the system\'s)' -r -f -a "en\t''
zh\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand commands" -l color -d 'auto (default), always, never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand commands" -l assume-trusted -d 'Assume that everything has been approved'
complete -c zdiag -n "__fish_zdiag_using_subcommand commands" -l json -d 'Same as --format json'
complete -c zdiag -n "__fish_zdiag_using_subcommand commands" -l no-baseline -d 'Ignore the baseline that zdiag.toml names'
complete -c zdiag -n "__fish_zdiag_using_subcommand commands" -l prune-baseline -d 'Remove fixed findings from the baseline file'
complete -c zdiag -n "__fish_zdiag_using_subcommand commands" -l watch -d 'Check again whenever a file changes'
complete -c zdiag -n "__fish_zdiag_using_subcommand commands" -l all -d 'Show every entry of long lists'
complete -c zdiag -n "__fish_zdiag_using_subcommand commands" -s v -l verbose -d 'Same as --all, and show notes in full'
complete -c zdiag -n "__fish_zdiag_using_subcommand commands" -s h -l help -d 'Print help'
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -l status -d 'Show only active, shadowed, dropped, disabled, untrusted or ignored entries' -r -f -a "active\t'The host loads it'
shadowed\t'It is valid, but another copy wins'
dropped\t'The host reads it and rejects it, or rejects the file that holds it'
disabled\t'A switch turns it off'
untrusted\t'It waits for the user\'s approval in the host'
ignored\t'It sits where the host never looks'"
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -s C -d 'Run as if the agent were opened in DIR' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -l home -d 'Use DIR as the home folder' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -l host -d 'zcode, riot, all (default: those set up here)' -r -f -a "zcode\t''
riot\t''
all\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -l zcode-version -d 'The ZCode release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -l riot-version -d 'The Riot release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -l scope -d 'all (default), user, or workspace for CI' -r -f -a "all\t''
user\t''
workspace\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -l plugin -d 'Check this plugin as if it were installed' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -l os -d 'Check for these systems: linux, macos, windows' -r -f -a "linux\t''
macos\t''
windows\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -l format -d 'text, concise, json, sarif, github, markdown' -r -f -a "text\t''
json\t''
sarif\t''
github\t''
markdown\t''
concise\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -l fail-on -d 'Exit 1 on: error (default), warning, info, never' -r -f -a "error\t''
warning\t''
info\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -l baseline -d 'Hide the findings that this JSON report has' -r -F
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -l lang -d 'en, zh (default: the system\'s)' -r -f -a "en\t''
zh\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -l color -d 'auto (default), always, never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -l probe -d 'Connect to each MCP server and list its tools'
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -l run-untrusted -d 'Also run what you have not approved in the agent'
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -l assume-trusted -d 'Assume that everything has been approved'
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -l json -d 'Same as --format json'
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -l no-baseline -d 'Ignore the baseline that zdiag.toml names'
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -l prune-baseline -d 'Remove fixed findings from the baseline file'
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -l watch -d 'Check again whenever a file changes'
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -l all -d 'Show every entry of long lists'
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -s v -l verbose -d 'Same as --all, and show notes in full'
complete -c zdiag -n "__fish_zdiag_using_subcommand mcp" -s h -l help -d 'Print help'
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l status -d 'Show only active, shadowed, dropped, disabled, untrusted or ignored entries' -r -f -a "active\t'The host loads it'
shadowed\t'It is valid, but another copy wins'
dropped\t'The host reads it and rejects it, or rejects the file that holds it'
disabled\t'A switch turns it off'
untrusted\t'It waits for the user\'s approval in the host'
ignored\t'It sits where the host never looks'"
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l event -d 'Show the hooks that this event runs, in order' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l tool -d 'The tool, or the session\'s source, such as compact' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l command -d 'The Bash command in the input (it is never run)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l input -d 'The tool\'s input or other fields (- for stdin)' -r -F
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l expect -d 'Exit 1 unless the result is this one: allow, deny, ask, context' -r -f -a "allow\t''
deny\t''
ask\t''
context\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -s C -d 'Run as if the agent were opened in DIR' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l home -d 'Use DIR as the home folder' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l host -d 'zcode, riot, all (default: those set up here)' -r -f -a "zcode\t''
riot\t''
all\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l zcode-version -d 'The ZCode release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l riot-version -d 'The Riot release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l scope -d 'all (default), user, or workspace for CI' -r -f -a "all\t''
user\t''
workspace\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l plugin -d 'Check this plugin as if it were installed' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l os -d 'Check for these systems: linux, macos, windows' -r -f -a "linux\t''
macos\t''
windows\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l format -d 'text, concise, json, sarif, github, markdown' -r -f -a "text\t''
json\t''
sarif\t''
github\t''
markdown\t''
concise\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l fail-on -d 'Exit 1 on: error (default), warning, info, never' -r -f -a "error\t''
warning\t''
info\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l baseline -d 'Hide the findings that this JSON report has' -r -F
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l lang -d 'en, zh (default: the system\'s)' -r -f -a "en\t''
zh\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l color -d 'auto (default), always, never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l run -d 'Run those hooks with sample input'
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l run-untrusted -d 'Also run what you have not approved in the agent'
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l assume-trusted -d 'Assume that everything has been approved'
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l json -d 'Same as --format json'
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l no-baseline -d 'Ignore the baseline that zdiag.toml names'
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l prune-baseline -d 'Remove fixed findings from the baseline file'
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l watch -d 'Check again whenever a file changes'
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -l all -d 'Show every entry of long lists'
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -s v -l verbose -d 'Same as --all, and show notes in full'
complete -c zdiag -n "__fish_zdiag_using_subcommand hooks" -s h -l help -d 'Print help'
complete -c zdiag -n "__fish_zdiag_using_subcommand plugins" -l status -d 'Show only active, shadowed, dropped, disabled, untrusted or ignored entries' -r -f -a "active\t'The host loads it'
shadowed\t'It is valid, but another copy wins'
dropped\t'The host reads it and rejects it, or rejects the file that holds it'
disabled\t'A switch turns it off'
untrusted\t'It waits for the user\'s approval in the host'
ignored\t'It sits where the host never looks'"
complete -c zdiag -n "__fish_zdiag_using_subcommand plugins" -s C -d 'Run as if the agent were opened in DIR' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand plugins" -l home -d 'Use DIR as the home folder' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand plugins" -l host -d 'zcode, riot, all (default: those set up here)' -r -f -a "zcode\t''
riot\t''
all\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand plugins" -l zcode-version -d 'The ZCode release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand plugins" -l riot-version -d 'The Riot release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand plugins" -l scope -d 'all (default), user, or workspace for CI' -r -f -a "all\t''
user\t''
workspace\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand plugins" -l plugin -d 'Check this plugin as if it were installed' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand plugins" -l os -d 'Check for these systems: linux, macos, windows' -r -f -a "linux\t''
macos\t''
windows\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand plugins" -l format -d 'text, concise, json, sarif, github, markdown' -r -f -a "text\t''
json\t''
sarif\t''
github\t''
markdown\t''
concise\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand plugins" -l fail-on -d 'Exit 1 on: error (default), warning, info, never' -r -f -a "error\t''
warning\t''
info\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand plugins" -l baseline -d 'Hide the findings that this JSON report has' -r -F
complete -c zdiag -n "__fish_zdiag_using_subcommand plugins" -l lang -d 'en, zh (default: the system\'s)' -r -f -a "en\t''
zh\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand plugins" -l color -d 'auto (default), always, never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand plugins" -l assume-trusted -d 'Assume that everything has been approved'
complete -c zdiag -n "__fish_zdiag_using_subcommand plugins" -l json -d 'Same as --format json'
complete -c zdiag -n "__fish_zdiag_using_subcommand plugins" -l no-baseline -d 'Ignore the baseline that zdiag.toml names'
complete -c zdiag -n "__fish_zdiag_using_subcommand plugins" -l prune-baseline -d 'Remove fixed findings from the baseline file'
complete -c zdiag -n "__fish_zdiag_using_subcommand plugins" -l watch -d 'Check again whenever a file changes'
complete -c zdiag -n "__fish_zdiag_using_subcommand plugins" -l all -d 'Show every entry of long lists'
complete -c zdiag -n "__fish_zdiag_using_subcommand plugins" -s v -l verbose -d 'Same as --all, and show notes in full'
complete -c zdiag -n "__fish_zdiag_using_subcommand plugins" -s h -l help -d 'Print help'
complete -c zdiag -n "__fish_zdiag_using_subcommand agents" -l status -d 'Show only active, shadowed, dropped, disabled, untrusted or ignored entries' -r -f -a "active\t'The host loads it'
shadowed\t'It is valid, but another copy wins'
dropped\t'The host reads it and rejects it, or rejects the file that holds it'
disabled\t'A switch turns it off'
untrusted\t'It waits for the user\'s approval in the host'
ignored\t'It sits where the host never looks'"
complete -c zdiag -n "__fish_zdiag_using_subcommand agents" -s C -d 'Run as if the agent were opened in DIR' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand agents" -l home -d 'Use DIR as the home folder' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand agents" -l host -d 'zcode, riot, all (default: those set up here)' -r -f -a "zcode\t''
riot\t''
all\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand agents" -l zcode-version -d 'The ZCode release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand agents" -l riot-version -d 'The Riot release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand agents" -l scope -d 'all (default), user, or workspace for CI' -r -f -a "all\t''
user\t''
workspace\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand agents" -l plugin -d 'Check this plugin as if it were installed' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand agents" -l os -d 'Check for these systems: linux, macos, windows' -r -f -a "linux\t''
macos\t''
windows\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand agents" -l format -d 'text, concise, json, sarif, github, markdown' -r -f -a "text\t''
json\t''
sarif\t''
github\t''
markdown\t''
concise\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand agents" -l fail-on -d 'Exit 1 on: error (default), warning, info, never' -r -f -a "error\t''
warning\t''
info\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand agents" -l baseline -d 'Hide the findings that this JSON report has' -r -F
complete -c zdiag -n "__fish_zdiag_using_subcommand agents" -l lang -d 'en, zh (default: the system\'s)' -r -f -a "en\t''
zh\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand agents" -l color -d 'auto (default), always, never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand agents" -l print -d 'Show the instructions that the model gets'
complete -c zdiag -n "__fish_zdiag_using_subcommand agents" -l assume-trusted -d 'Assume that everything has been approved'
complete -c zdiag -n "__fish_zdiag_using_subcommand agents" -l json -d 'Same as --format json'
complete -c zdiag -n "__fish_zdiag_using_subcommand agents" -l no-baseline -d 'Ignore the baseline that zdiag.toml names'
complete -c zdiag -n "__fish_zdiag_using_subcommand agents" -l prune-baseline -d 'Remove fixed findings from the baseline file'
complete -c zdiag -n "__fish_zdiag_using_subcommand agents" -l watch -d 'Check again whenever a file changes'
complete -c zdiag -n "__fish_zdiag_using_subcommand agents" -l all -d 'Show every entry of long lists'
complete -c zdiag -n "__fish_zdiag_using_subcommand agents" -s v -l verbose -d 'Same as --all, and show notes in full'
complete -c zdiag -n "__fish_zdiag_using_subcommand agents" -s h -l help -d 'Print help'
complete -c zdiag -n "__fish_zdiag_using_subcommand context" -s C -d 'Run as if the agent were opened in DIR' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand context" -l home -d 'Use DIR as the home folder' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand context" -l host -d 'zcode, riot, all (default: those set up here)' -r -f -a "zcode\t''
riot\t''
all\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand context" -l zcode-version -d 'The ZCode release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand context" -l riot-version -d 'The Riot release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand context" -l scope -d 'all (default), user, or workspace for CI' -r -f -a "all\t''
user\t''
workspace\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand context" -l plugin -d 'Check this plugin as if it were installed' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand context" -l os -d 'Check for these systems: linux, macos, windows' -r -f -a "linux\t''
macos\t''
windows\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand context" -l format -d 'text, concise, json, sarif, github, markdown' -r -f -a "text\t''
json\t''
sarif\t''
github\t''
markdown\t''
concise\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand context" -l fail-on -d 'Exit 1 on: error (default), warning, info, never' -r -f -a "error\t''
warning\t''
info\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand context" -l baseline -d 'Hide the findings that this JSON report has' -r -F
complete -c zdiag -n "__fish_zdiag_using_subcommand context" -l lang -d 'en, zh (default: the system\'s)' -r -f -a "en\t''
zh\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand context" -l color -d 'auto (default), always, never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand context" -l probe -d 'Connect to each MCP server and list its tools'
complete -c zdiag -n "__fish_zdiag_using_subcommand context" -l run-untrusted -d 'Also run what you have not approved in the agent'
complete -c zdiag -n "__fish_zdiag_using_subcommand context" -l assume-trusted -d 'Assume that everything has been approved'
complete -c zdiag -n "__fish_zdiag_using_subcommand context" -l json -d 'Same as --format json'
complete -c zdiag -n "__fish_zdiag_using_subcommand context" -l no-baseline -d 'Ignore the baseline that zdiag.toml names'
complete -c zdiag -n "__fish_zdiag_using_subcommand context" -l prune-baseline -d 'Remove fixed findings from the baseline file'
complete -c zdiag -n "__fish_zdiag_using_subcommand context" -l watch -d 'Check again whenever a file changes'
complete -c zdiag -n "__fish_zdiag_using_subcommand context" -l all -d 'Show every entry of long lists'
complete -c zdiag -n "__fish_zdiag_using_subcommand context" -s v -l verbose -d 'Same as --all, and show notes in full'
complete -c zdiag -n "__fish_zdiag_using_subcommand context" -s h -l help -d 'Print help'
complete -c zdiag -n "__fish_zdiag_using_subcommand report" -s C -d 'Run as if the agent were opened in DIR' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand report" -l home -d 'Use DIR as the home folder' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand report" -l host -d 'zcode, riot, all (default: those set up here)' -r -f -a "zcode\t''
riot\t''
all\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand report" -l zcode-version -d 'The ZCode release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand report" -l riot-version -d 'The Riot release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand report" -l scope -d 'all (default), user, or workspace for CI' -r -f -a "all\t''
user\t''
workspace\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand report" -l plugin -d 'Check this plugin as if it were installed' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand report" -l os -d 'Check for these systems: linux, macos, windows' -r -f -a "linux\t''
macos\t''
windows\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand report" -l format -d 'text, concise, json, sarif, github, markdown' -r -f -a "text\t''
json\t''
sarif\t''
github\t''
markdown\t''
concise\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand report" -l fail-on -d 'Exit 1 on: error (default), warning, info, never' -r -f -a "error\t''
warning\t''
info\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand report" -l baseline -d 'Hide the findings that this JSON report has' -r -F
complete -c zdiag -n "__fish_zdiag_using_subcommand report" -l lang -d 'en, zh (default: the system\'s)' -r -f -a "en\t''
zh\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand report" -l color -d 'auto (default), always, never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand report" -l assume-trusted -d 'Assume that everything has been approved'
complete -c zdiag -n "__fish_zdiag_using_subcommand report" -l json -d 'Same as --format json'
complete -c zdiag -n "__fish_zdiag_using_subcommand report" -l no-baseline -d 'Ignore the baseline that zdiag.toml names'
complete -c zdiag -n "__fish_zdiag_using_subcommand report" -l prune-baseline -d 'Remove fixed findings from the baseline file'
complete -c zdiag -n "__fish_zdiag_using_subcommand report" -l watch -d 'Check again whenever a file changes'
complete -c zdiag -n "__fish_zdiag_using_subcommand report" -l all -d 'Show every entry of long lists'
complete -c zdiag -n "__fish_zdiag_using_subcommand report" -s v -l verbose -d 'Same as --all, and show notes in full'
complete -c zdiag -n "__fish_zdiag_using_subcommand report" -s h -l help -d 'Print help'
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -l rule -d 'Fix only the findings of this rule (repeatable)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -l allow -d 'Fix NAME even if it loses a restriction (repeatable)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -s C -d 'Run as if the agent were opened in DIR' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -l home -d 'Use DIR as the home folder' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -l host -d 'zcode, riot, all (default: those set up here)' -r -f -a "zcode\t''
riot\t''
all\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -l zcode-version -d 'The ZCode release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -l riot-version -d 'The Riot release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -l scope -d 'all (default), user, or workspace for CI' -r -f -a "all\t''
user\t''
workspace\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -l plugin -d 'Check this plugin as if it were installed' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -l os -d 'Check for these systems: linux, macos, windows' -r -f -a "linux\t''
macos\t''
windows\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -l format -d 'text, concise, json, sarif, github, markdown' -r -f -a "text\t''
json\t''
sarif\t''
github\t''
markdown\t''
concise\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -l fail-on -d 'Exit 1 on: error (default), warning, info, never' -r -f -a "error\t''
warning\t''
info\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -l baseline -d 'Hide the findings that this JSON report has' -r -F
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -l lang -d 'en, zh (default: the system\'s)' -r -f -a "en\t''
zh\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -l color -d 'auto (default), always, never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -l write -d 'Apply the changes'
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -l unsafe -d 'Include fixes that guess, delete text or move files'
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -l undo -d 'Undo the last --write in this project'
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -l assume-trusted -d 'Assume that everything has been approved'
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -l json -d 'Same as --format json'
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -l no-baseline -d 'Ignore the baseline that zdiag.toml names'
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -l prune-baseline -d 'Remove fixed findings from the baseline file'
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -l watch -d 'Check again whenever a file changes'
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -l all -d 'Show every entry of long lists'
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -s v -l verbose -d 'Same as --all, and show notes in full'
complete -c zdiag -n "__fish_zdiag_using_subcommand fix" -s h -l help -d 'Print help'
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l from -d 'Copy from: claude, codex, cursor, opencode, riot, zcode' -r -f -a "claude\t''
codex\t''
cursor\t''
opencode\t''
zcode\t''
riot\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l to -d 'Copy to: zcode (default), riot' -r -f -a "zcode\t''
riot\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l only -d 'Copy only these kinds: skill, command, mcp, hook, plugin, instructions, subagent' -r -f -a "skill\t''
command\t''
mcp\t''
hook\t''
plugin\t''
instructions\t''
subagent\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l allow -d 'Copy NAME even if it loses a restriction (repeatable)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l keep -d 'Keep this copy as it is, in a conflict or if its original is gone (repeatable)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -s C -d 'Run as if the agent were opened in DIR' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l home -d 'Use DIR as the home folder' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l host -d 'zcode, riot, all (default: those set up here)' -r -f -a "zcode\t''
riot\t''
all\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l zcode-version -d 'The ZCode release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l riot-version -d 'The Riot release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l scope -d 'all (default), user, or workspace for CI' -r -f -a "all\t''
user\t''
workspace\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l plugin -d 'Check this plugin as if it were installed' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l os -d 'Check for these systems: linux, macos, windows' -r -f -a "linux\t''
macos\t''
windows\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l format -d 'text, concise, json, sarif, github, markdown' -r -f -a "text\t''
json\t''
sarif\t''
github\t''
markdown\t''
concise\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l fail-on -d 'Exit 1 on: error (default), warning, info, never' -r -f -a "error\t''
warning\t''
info\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l baseline -d 'Hide the findings that this JSON report has' -r -F
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l lang -d 'en, zh (default: the system\'s)' -r -f -a "en\t''
zh\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l color -d 'auto (default), always, never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l write -d 'Copy the files'
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l private-to-user -d 'Copy this project\'s private servers to the user config, which every project reads'
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l prune -d 'Remove unedited copies whose original is gone'
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l assume-trusted -d 'Assume that everything has been approved'
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l json -d 'Same as --format json'
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l no-baseline -d 'Ignore the baseline that zdiag.toml names'
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l prune-baseline -d 'Remove fixed findings from the baseline file'
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l watch -d 'Check again whenever a file changes'
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -l all -d 'Show every entry of long lists'
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -s v -l verbose -d 'Same as --all, and show notes in full'
complete -c zdiag -n "__fish_zdiag_using_subcommand migrate" -s h -l help -d 'Print help'
complete -c zdiag -n "__fish_zdiag_using_subcommand diff" -l upgrade -d 'Compare with a later release (default: the newest)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand diff" -s C -d 'Run as if the agent were opened in DIR' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand diff" -l home -d 'Use DIR as the home folder' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand diff" -l host -d 'zcode, riot, all (default: those set up here)' -r -f -a "zcode\t''
riot\t''
all\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand diff" -l zcode-version -d 'The ZCode release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand diff" -l riot-version -d 'The Riot release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand diff" -l scope -d 'all (default), user, or workspace for CI' -r -f -a "all\t''
user\t''
workspace\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand diff" -l plugin -d 'Check this plugin as if it were installed' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand diff" -l os -d 'Check for these systems: linux, macos, windows' -r -f -a "linux\t''
macos\t''
windows\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand diff" -l format -d 'text, concise, json, sarif, github, markdown' -r -f -a "text\t''
json\t''
sarif\t''
github\t''
markdown\t''
concise\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand diff" -l fail-on -d 'Exit 1 on: error (default), warning, info, never' -r -f -a "error\t''
warning\t''
info\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand diff" -l baseline -d 'Hide the findings that this JSON report has' -r -F
complete -c zdiag -n "__fish_zdiag_using_subcommand diff" -l lang -d 'en, zh (default: the system\'s)' -r -f -a "en\t''
zh\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand diff" -l color -d 'auto (default), always, never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand diff" -l assume-trusted -d 'Assume that everything has been approved'
complete -c zdiag -n "__fish_zdiag_using_subcommand diff" -l json -d 'Same as --format json'
complete -c zdiag -n "__fish_zdiag_using_subcommand diff" -l no-baseline -d 'Ignore the baseline that zdiag.toml names'
complete -c zdiag -n "__fish_zdiag_using_subcommand diff" -l prune-baseline -d 'Remove fixed findings from the baseline file'
complete -c zdiag -n "__fish_zdiag_using_subcommand diff" -l watch -d 'Check again whenever a file changes'
complete -c zdiag -n "__fish_zdiag_using_subcommand diff" -l all -d 'Show every entry of long lists'
complete -c zdiag -n "__fish_zdiag_using_subcommand diff" -s v -l verbose -d 'Same as --all, and show notes in full'
complete -c zdiag -n "__fish_zdiag_using_subcommand diff" -s h -l help -d 'Print help'
complete -c zdiag -n "__fish_zdiag_using_subcommand guide" -s C -d 'Run as if the agent were opened in DIR' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand guide" -l home -d 'Use DIR as the home folder' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand guide" -l host -d 'zcode, riot, all (default: those set up here)' -r -f -a "zcode\t''
riot\t''
all\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand guide" -l zcode-version -d 'The ZCode release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand guide" -l riot-version -d 'The Riot release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand guide" -l scope -d 'all (default), user, or workspace for CI' -r -f -a "all\t''
user\t''
workspace\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand guide" -l plugin -d 'Check this plugin as if it were installed' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand guide" -l os -d 'Check for these systems: linux, macos, windows' -r -f -a "linux\t''
macos\t''
windows\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand guide" -l format -d 'text, concise, json, sarif, github, markdown' -r -f -a "text\t''
json\t''
sarif\t''
github\t''
markdown\t''
concise\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand guide" -l fail-on -d 'Exit 1 on: error (default), warning, info, never' -r -f -a "error\t''
warning\t''
info\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand guide" -l baseline -d 'Hide the findings that this JSON report has' -r -F
complete -c zdiag -n "__fish_zdiag_using_subcommand guide" -l lang -d 'en, zh (default: the system\'s)' -r -f -a "en\t''
zh\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand guide" -l color -d 'auto (default), always, never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand guide" -l assume-trusted -d 'Assume that everything has been approved'
complete -c zdiag -n "__fish_zdiag_using_subcommand guide" -l json -d 'Same as --format json'
complete -c zdiag -n "__fish_zdiag_using_subcommand guide" -l no-baseline -d 'Ignore the baseline that zdiag.toml names'
complete -c zdiag -n "__fish_zdiag_using_subcommand guide" -l prune-baseline -d 'Remove fixed findings from the baseline file'
complete -c zdiag -n "__fish_zdiag_using_subcommand guide" -l watch -d 'Check again whenever a file changes'
complete -c zdiag -n "__fish_zdiag_using_subcommand guide" -l all -d 'Show every entry of long lists'
complete -c zdiag -n "__fish_zdiag_using_subcommand guide" -s v -l verbose -d 'Same as --all, and show notes in full'
complete -c zdiag -n "__fish_zdiag_using_subcommand guide" -s h -l help -d 'Print help'
complete -c zdiag -n "__fish_zdiag_using_subcommand explain" -s C -d 'Run as if the agent were opened in DIR' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand explain" -l home -d 'Use DIR as the home folder' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand explain" -l host -d 'zcode, riot, all (default: those set up here)' -r -f -a "zcode\t''
riot\t''
all\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand explain" -l zcode-version -d 'The ZCode release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand explain" -l riot-version -d 'The Riot release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand explain" -l scope -d 'all (default), user, or workspace for CI' -r -f -a "all\t''
user\t''
workspace\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand explain" -l plugin -d 'Check this plugin as if it were installed' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand explain" -l os -d 'Check for these systems: linux, macos, windows' -r -f -a "linux\t''
macos\t''
windows\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand explain" -l format -d 'text, concise, json, sarif, github, markdown' -r -f -a "text\t''
json\t''
sarif\t''
github\t''
markdown\t''
concise\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand explain" -l fail-on -d 'Exit 1 on: error (default), warning, info, never' -r -f -a "error\t''
warning\t''
info\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand explain" -l baseline -d 'Hide the findings that this JSON report has' -r -F
complete -c zdiag -n "__fish_zdiag_using_subcommand explain" -l lang -d 'en, zh (default: the system\'s)' -r -f -a "en\t''
zh\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand explain" -l color -d 'auto (default), always, never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand explain" -l assume-trusted -d 'Assume that everything has been approved'
complete -c zdiag -n "__fish_zdiag_using_subcommand explain" -l json -d 'Same as --format json'
complete -c zdiag -n "__fish_zdiag_using_subcommand explain" -l no-baseline -d 'Ignore the baseline that zdiag.toml names'
complete -c zdiag -n "__fish_zdiag_using_subcommand explain" -l prune-baseline -d 'Remove fixed findings from the baseline file'
complete -c zdiag -n "__fish_zdiag_using_subcommand explain" -l watch -d 'Check again whenever a file changes'
complete -c zdiag -n "__fish_zdiag_using_subcommand explain" -l all -d 'Show every entry of long lists'
complete -c zdiag -n "__fish_zdiag_using_subcommand explain" -s v -l verbose -d 'Same as --all, and show notes in full'
complete -c zdiag -n "__fish_zdiag_using_subcommand explain" -s h -l help -d 'Print help'
complete -c zdiag -n "__fish_zdiag_using_subcommand lsp" -s C -d 'Run as if the agent were opened in DIR' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand lsp" -l home -d 'Use DIR as the home folder' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand lsp" -l host -d 'zcode, riot, all (default: those set up here)' -r -f -a "zcode\t''
riot\t''
all\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand lsp" -l zcode-version -d 'The ZCode release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand lsp" -l riot-version -d 'The Riot release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand lsp" -l scope -d 'all (default), user, or workspace for CI' -r -f -a "all\t''
user\t''
workspace\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand lsp" -l plugin -d 'Check this plugin as if it were installed' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand lsp" -l os -d 'Check for these systems: linux, macos, windows' -r -f -a "linux\t''
macos\t''
windows\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand lsp" -l format -d 'text, concise, json, sarif, github, markdown' -r -f -a "text\t''
json\t''
sarif\t''
github\t''
markdown\t''
concise\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand lsp" -l fail-on -d 'Exit 1 on: error (default), warning, info, never' -r -f -a "error\t''
warning\t''
info\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand lsp" -l baseline -d 'Hide the findings that this JSON report has' -r -F
complete -c zdiag -n "__fish_zdiag_using_subcommand lsp" -l lang -d 'en, zh (default: the system\'s)' -r -f -a "en\t''
zh\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand lsp" -l color -d 'auto (default), always, never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand lsp" -l stdio -d 'Some editors pass this to every server'
complete -c zdiag -n "__fish_zdiag_using_subcommand lsp" -l assume-trusted -d 'Assume that everything has been approved'
complete -c zdiag -n "__fish_zdiag_using_subcommand lsp" -l json -d 'Same as --format json'
complete -c zdiag -n "__fish_zdiag_using_subcommand lsp" -l no-baseline -d 'Ignore the baseline that zdiag.toml names'
complete -c zdiag -n "__fish_zdiag_using_subcommand lsp" -l prune-baseline -d 'Remove fixed findings from the baseline file'
complete -c zdiag -n "__fish_zdiag_using_subcommand lsp" -l watch -d 'Check again whenever a file changes'
complete -c zdiag -n "__fish_zdiag_using_subcommand lsp" -l all -d 'Show every entry of long lists'
complete -c zdiag -n "__fish_zdiag_using_subcommand lsp" -s v -l verbose -d 'Same as --all, and show notes in full'
complete -c zdiag -n "__fish_zdiag_using_subcommand lsp" -s h -l help -d 'Print help'
complete -c zdiag -n "__fish_zdiag_using_subcommand agent-hook" -s C -d 'Run as if the agent were opened in DIR' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand agent-hook" -l home -d 'Use DIR as the home folder' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand agent-hook" -l host -d 'zcode, riot, all (default: those set up here)' -r -f -a "zcode\t''
riot\t''
all\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand agent-hook" -l zcode-version -d 'The ZCode release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand agent-hook" -l riot-version -d 'The Riot release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand agent-hook" -l scope -d 'all (default), user, or workspace for CI' -r -f -a "all\t''
user\t''
workspace\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand agent-hook" -l plugin -d 'Check this plugin as if it were installed' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand agent-hook" -l os -d 'Check for these systems: linux, macos, windows' -r -f -a "linux\t''
macos\t''
windows\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand agent-hook" -l format -d 'text, concise, json, sarif, github, markdown' -r -f -a "text\t''
json\t''
sarif\t''
github\t''
markdown\t''
concise\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand agent-hook" -l fail-on -d 'Exit 1 on: error (default), warning, info, never' -r -f -a "error\t''
warning\t''
info\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand agent-hook" -l baseline -d 'Hide the findings that this JSON report has' -r -F
complete -c zdiag -n "__fish_zdiag_using_subcommand agent-hook" -l lang -d 'en, zh (default: the system\'s)' -r -f -a "en\t''
zh\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand agent-hook" -l color -d 'auto (default), always, never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand agent-hook" -l assume-trusted -d 'Assume that everything has been approved'
complete -c zdiag -n "__fish_zdiag_using_subcommand agent-hook" -l json -d 'Same as --format json'
complete -c zdiag -n "__fish_zdiag_using_subcommand agent-hook" -l no-baseline -d 'Ignore the baseline that zdiag.toml names'
complete -c zdiag -n "__fish_zdiag_using_subcommand agent-hook" -l prune-baseline -d 'Remove fixed findings from the baseline file'
complete -c zdiag -n "__fish_zdiag_using_subcommand agent-hook" -l watch -d 'Check again whenever a file changes'
complete -c zdiag -n "__fish_zdiag_using_subcommand agent-hook" -l all -d 'Show every entry of long lists'
complete -c zdiag -n "__fish_zdiag_using_subcommand agent-hook" -s v -l verbose -d 'Same as --all, and show notes in full'
complete -c zdiag -n "__fish_zdiag_using_subcommand agent-hook" -s h -l help -d 'Print help'
complete -c zdiag -n "__fish_zdiag_using_subcommand schema" -s C -d 'Run as if the agent were opened in DIR' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand schema" -l home -d 'Use DIR as the home folder' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand schema" -l host -d 'zcode, riot, all (default: those set up here)' -r -f -a "zcode\t''
riot\t''
all\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand schema" -l zcode-version -d 'The ZCode release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand schema" -l riot-version -d 'The Riot release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand schema" -l scope -d 'all (default), user, or workspace for CI' -r -f -a "all\t''
user\t''
workspace\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand schema" -l plugin -d 'Check this plugin as if it were installed' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand schema" -l os -d 'Check for these systems: linux, macos, windows' -r -f -a "linux\t''
macos\t''
windows\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand schema" -l format -d 'text, concise, json, sarif, github, markdown' -r -f -a "text\t''
json\t''
sarif\t''
github\t''
markdown\t''
concise\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand schema" -l fail-on -d 'Exit 1 on: error (default), warning, info, never' -r -f -a "error\t''
warning\t''
info\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand schema" -l baseline -d 'Hide the findings that this JSON report has' -r -F
complete -c zdiag -n "__fish_zdiag_using_subcommand schema" -l lang -d 'en, zh (default: the system\'s)' -r -f -a "en\t''
zh\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand schema" -l color -d 'auto (default), always, never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand schema" -l assume-trusted -d 'Assume that everything has been approved'
complete -c zdiag -n "__fish_zdiag_using_subcommand schema" -l json -d 'Same as --format json'
complete -c zdiag -n "__fish_zdiag_using_subcommand schema" -l no-baseline -d 'Ignore the baseline that zdiag.toml names'
complete -c zdiag -n "__fish_zdiag_using_subcommand schema" -l prune-baseline -d 'Remove fixed findings from the baseline file'
complete -c zdiag -n "__fish_zdiag_using_subcommand schema" -l watch -d 'Check again whenever a file changes'
complete -c zdiag -n "__fish_zdiag_using_subcommand schema" -l all -d 'Show every entry of long lists'
complete -c zdiag -n "__fish_zdiag_using_subcommand schema" -s v -l verbose -d 'Same as --all, and show notes in full'
complete -c zdiag -n "__fish_zdiag_using_subcommand schema" -s h -l help -d 'Print help'
complete -c zdiag -n "__fish_zdiag_using_subcommand completions" -s C -d 'Run as if the agent were opened in DIR' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand completions" -l home -d 'Use DIR as the home folder' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand completions" -l host -d 'zcode, riot, all (default: those set up here)' -r -f -a "zcode\t''
riot\t''
all\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand completions" -l zcode-version -d 'The ZCode release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand completions" -l riot-version -d 'The Riot release (default: the installed one)' -r
complete -c zdiag -n "__fish_zdiag_using_subcommand completions" -l scope -d 'all (default), user, or workspace for CI' -r -f -a "all\t''
user\t''
workspace\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand completions" -l plugin -d 'Check this plugin as if it were installed' -r -f -a "(__fish_complete_directories)"
complete -c zdiag -n "__fish_zdiag_using_subcommand completions" -l os -d 'Check for these systems: linux, macos, windows' -r -f -a "linux\t''
macos\t''
windows\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand completions" -l format -d 'text, concise, json, sarif, github, markdown' -r -f -a "text\t''
json\t''
sarif\t''
github\t''
markdown\t''
concise\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand completions" -l fail-on -d 'Exit 1 on: error (default), warning, info, never' -r -f -a "error\t''
warning\t''
info\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand completions" -l baseline -d 'Hide the findings that this JSON report has' -r -F
complete -c zdiag -n "__fish_zdiag_using_subcommand completions" -l lang -d 'en, zh (default: the system\'s)' -r -f -a "en\t''
zh\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand completions" -l color -d 'auto (default), always, never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c zdiag -n "__fish_zdiag_using_subcommand completions" -l assume-trusted -d 'Assume that everything has been approved'
complete -c zdiag -n "__fish_zdiag_using_subcommand completions" -l json -d 'Same as --format json'
complete -c zdiag -n "__fish_zdiag_using_subcommand completions" -l no-baseline -d 'Ignore the baseline that zdiag.toml names'
complete -c zdiag -n "__fish_zdiag_using_subcommand completions" -l prune-baseline -d 'Remove fixed findings from the baseline file'
complete -c zdiag -n "__fish_zdiag_using_subcommand completions" -l watch -d 'Check again whenever a file changes'
complete -c zdiag -n "__fish_zdiag_using_subcommand completions" -l all -d 'Show every entry of long lists'
complete -c zdiag -n "__fish_zdiag_using_subcommand completions" -s v -l verbose -d 'Same as --all, and show notes in full'
complete -c zdiag -n "__fish_zdiag_using_subcommand completions" -s h -l help -d 'Print help'
