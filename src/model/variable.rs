//! What people expect of a variable, whichever agent they learnt its name from.

const VENDORS: [&str; 15] = [
    "CLAUDE_CODE_",
    "CLAUDE_",
    "ZCODE_",
    "RIOT_",
    "CODEX_",
    "CURSOR_",
    "GEMINI_",
    "COPILOT_",
    "DROID_",
    "FACTORY_",
    "QWEN_",
    "QODER_",
    "CODEBUDDY_",
    "OPENCODE_",
    "KIMI_",
];

/// The spelling that both hosts fill in.
pub const PLUGIN_ROOT: &str = "CLAUDE_PLUGIN_ROOT";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    PluginRoot,
    PluginData,
    Project,
    PluginOption,
    /// This key of the JSON that a hook gets on stdin.
    Input(&'static str),
}

impl Meaning {
    pub fn of(variable: &str) -> Option<Self> {
        let unbranded = VENDORS.iter().find_map(|vendor| variable.strip_prefix(vendor));
        Some(match (unbranded.unwrap_or(variable), unbranded.is_some()) {
            ("PLUGIN_ROOT" | "PLUGIN_DIR" | "extensionPath", _) => Self::PluginRoot,
            ("PLUGIN_DATA", _) => Self::PluginData,
            ("PROJECT_DIR" | "PROJECT_ROOT", true) | ("workspaceFolder" | "workspacePath", _) => {
                Self::Project
            }
            ("user_config", _) => Self::PluginOption,
            (name, true) if name.starts_with("PLUGIN_OPTION_") => Self::PluginOption,
            ("TOOL_NAME", _) => Self::Input("tool_name"),
            ("TOOL_OUTPUT" | "TOOL_RESPONSE" | "TOOL_RESULT", _) => Self::Input("tool_response"),
            ("USER_PROMPT", _) | ("PROMPT", true) => Self::Input("prompt"),
            ("TOOL_ARGS", _) | ("FILE_PATH" | "FILE_PATHS" | "TOOL_PARAMS", true) => {
                Self::Input("tool_input")
            }
            (name, _) if name.starts_with("TOOL_INPUT") => Self::Input("tool_input"),
            _ => return None,
        })
    }

    /// The name for this folder that most agents know. Not every host sets it everywhere.
    pub fn common_name(self) -> Option<&'static str> {
        match self {
            Self::PluginRoot => Some(PLUGIN_ROOT),
            Self::PluginData => Some("CLAUDE_PLUGIN_DATA"),
            Self::Project => Some("CLAUDE_PROJECT_DIR"),
            Self::PluginOption | Self::Input(_) => None,
        }
    }
}

/// Whether ZCode puts a folder in place of `${name}` in a hook.
pub fn is_filled_in_braces(name: &str) -> bool {
    let unbranded = name.strip_prefix("CLAUDE_").or(name.strip_prefix("ZCODE_"));
    matches!(unbranded, Some("PROJECT_DIR" | "PLUGIN_ROOT" | "PLUGIN_DATA"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_everyday_name_counts_only_behind_a_vendors() {
        assert_eq!(Meaning::of("GEMINI_PROJECT_DIR"), Some(Meaning::Project));
        assert_eq!(Meaning::of("CLAUDE_FILE_PATHS"), Some(Meaning::Input("tool_input")));
        assert_eq!(["PROJECT_DIR", "PROMPT", "VIM_PLUGIN_ROOT"].map(Meaning::of), [None; 3]);
    }
}
