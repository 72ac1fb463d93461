//! The MCP probe and the hook runner.
