//! Where each coding agent keeps its set-up, below the home folder or a project.

pub const CLAUDE_FOLDER: &str = ".claude";
pub const CLAUDE_PLUGIN_FOLDER: &str = ".claude-plugin";
pub const CLAUDE_STATE: &str = ".claude.json";
pub const CLAUDE_SERVERS: &str = ".mcp.json";
pub const CLAUDE_SETTINGS: [&str; 2] = [".claude/settings.json", ".claude/settings.local.json"];

pub const ZCODE_USER_FILE: &str = ".zcode/cli/config.json";
/// In the order that they are read.
pub const ZCODE_WORKSPACE_FILES: [&str; 2] = ["zcode.json", ".zcode/config.json"];
pub const ZCODE_FALLBACK_FILE: &str = ".agents/mcp.json";

pub struct AgentPaths {
    /// Each may hold skills, commands, subagents and settings.
    pub folders: &'static [&'static str],
    /// Config files.
    pub files: &'static [&'static str],
}

pub const ZCODE: AgentPaths =
    AgentPaths { folders: &[".agents", ".zcode"], files: &[ZCODE_WORKSPACE_FILES[1], ZCODE_USER_FILE] };
pub const RIOT: AgentPaths = AgentPaths { folders: &[".riot", ".config/riot"], files: &[] };

/// The agents and editors that are no host. zdiag only reads their files.
pub const OTHERS: AgentPaths = AgentPaths {
    folders: &[
        CLAUDE_FOLDER,
        CLAUDE_PLUGIN_FOLDER,
        ".codex",
        ".cursor",
        ".gemini",
        ".qwen",
        ".opencode",
        ".config/opencode",
        ".github",
        ".vscode",
    ],
    files: &[
        CLAUDE_SERVERS,
        CLAUDE_STATE,
        CLAUDE_SETTINGS[0],
        CLAUDE_SETTINGS[1],
        ".claude-plugin/marketplace.json",
        ".cursor/mcp.json",
        ".vscode/mcp.json",
        "opencode.json",
        "claude_desktop_config.json",
        "AppData/Roaming/Claude/claude_desktop_config.json",
        "Library/Application Support/Claude/claude_desktop_config.json",
        ".config/Claude/claude_desktop_config.json",
    ],
};

pub const ALL: [AgentPaths; 3] = [OTHERS, ZCODE, RIOT];
