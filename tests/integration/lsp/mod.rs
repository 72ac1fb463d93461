//! `zdiag lsp`, as an editor meets it.

pub mod cases;
mod diagnostics;
pub mod editor;
mod fixes;
mod protocol;

const CONFIG: &str = "home/.zcode/cli/config.json";
const SKILL: &str = "repo/.zcode/skills/ship/SKILL.md";
const USER_SKILL: &str = "home/.zcode/skills/ship/SKILL.md";
const SOUND: &str = "---\nname: ship\ndescription: Ship it\n---\nSteps.\n";
const NAMELESS: &str = "---\ndescription: Ship it\n---\nSteps.\n";
const NONE: [&str; 0] = [];
