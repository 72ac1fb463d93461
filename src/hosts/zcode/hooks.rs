//! Hooks in config files, and the switches that decide whether they run.

use super::config::{ConfigFile, Configs};
use super::hook_handler::{self, Limits};
use super::hook_trust::{self, Declared};
use super::plugins::{self, ZcodePlugin};
use crate::base::{Json, PathExt, edit};
use crate::hosts::common::{self, handlers};
use crate::load::Reader;
use crate::model::{EntryId, Inventory, Kind, Safety, Scope, Status};
use crate::rules::differences::{EMPTY_MATCHER, WORKSPACE_HOOKS};
use crate::rules::{hooks as rules, messages, releases};

pub fn discover(reader: Reader, inventory: &mut Inventory, configs: &Configs, plugins: &[ZcodePlugin]) {
    let machine = reader.machine;
    let user_limits = Limits::of(configs.valid_user().and_then(section).into_iter());
    let workspace_limits = Limits::of(configs.valid().filter_map(section));
    if machine.reads_user() {
        reader.look_in(Kind::Hook, Scope::User, &configs.user_path);
    }
    let listed: Vec<_> = configs
        .all()
        .map(|file| {
            (file, list(reader, inventory, file, if file.is_user() { user_limits } else { workspace_limits }))
        })
        .collect();
    if machine.reads_workspace() {
        reader.look_in(Kind::Hook, Scope::Workspace, &machine.cwd.under(super::config::WORKSPACE_FILE));
    }
    let mut plugins_have_hooks = false;
    for plugin in plugins {
        plugins_have_hooks |=
            plugins::hooks::load(reader.muted_if(plugin.origin.quiet), inventory, plugin, user_limits);
    }
    // Fixing a rejected file must not reveal a second mistake, so its own switch counts for it.
    let says_true = |file: &ConfigFile| section(file).and_then(|hooks| hooks.flag("enabled")) == Some(true);
    let any_file_enables = configs.valid().any(says_true);
    let mut awaiting_trust = Vec::new();
    for (file, declared) in listed {
        if !file.is_user() && reader.host.predates(&WORKSPACE_HOOKS) {
            pass_over(reader, inventory, file, &declared);
            continue;
        }
        let is_enabled = says_true(file) || (!file.is_user() && any_file_enables);
        let would_enable =
            |rejected: &&ConfigFile| !is_enabled && !file.is_user() && file.is_valid() && says_true(rejected);
        if let Some(rejected) = configs.all().find(would_enable) {
            inventory.blame(rejected.id, &declared.iter().map(|declared| declared.id).collect::<Vec<_>>());
        }
        apply_file_switch(reader, inventory, file, &declared, is_enabled, plugins_have_hooks);
        if let Some(order) = configs.workspace.iter().position(|other| other.id == file.id) {
            awaiting_trust.extend(declared.into_iter().map(|declared| (order, declared)));
        }
    }
    if !reader.host.predates(&WORKSPACE_HOOKS) {
        hook_trust::apply(reader, inventory, configs, &awaiting_trust);
    }
}

fn pass_over(reader: Reader, inventory: &mut Inventory, file: &ConfigFile, declared: &[Declared]) {
    let Some(member) = file.json.root.member("hooks") else { return };
    let ids = declared.iter().map(|declared| declared.id);
    let is_off = member.value.flag("enabled") == Some(false)
        || ids.clone().all(|id| inventory[id].status == Status::Disabled);
    let draft = releases::WORKSPACE_HOOKS_IGNORED.at(&file.json.source, member.key_span);
    reader
        .muted_if(is_off)
        .ignore(inventory, draft.kind(Kind::Hook).depending_on(&WORKSPACE_HOOKS).about_all(ids));
}

fn section(file: &ConfigFile) -> Option<&Json> {
    file.json.root.get("hooks")
}

fn list(reader: Reader, inventory: &mut Inventory, file: &ConfigFile, limits: Limits) -> Vec<Declared> {
    let Some(hooks) = section(file) else { return Vec::new() };
    let json = &file.json;
    reader.look_in(Kind::Hook, file.origin.scope, json.path());
    reader.report_each(Kind::Hook, hook_handler::timeout_ms_remark(json, hooks, "hooks"));
    let misplaced = hooks
        .members()
        .filter(|member| handlers::is_event_like(member))
        .flat_map(|event| handlers::under(event, "hooks"));
    let in_place = hooks.entries("events").flat_map(|event| handlers::under(event, "hooks.events"));
    let is_off = hooks.flag("enabled") == Some(false);
    let mut declared = Vec::new();
    for handler in misplaced.chain(in_place) {
        let id = hook_handler::add(reader.muted_if(is_off), inventory, json, &handler, &file.origin, limits);
        hook_handler::apply_own_switch(reader, inventory, json, &handler, id);
        if let Some(matcher) = handler
            .group
            .member("matcher")
            .filter(|matcher| handler.index == 0 && matcher.value.str() == Some(""))
            .filter(|_| reader.host.installs.is_empty())
        {
            let removal = json.removal(handler.group, matcher);
            let draft = rules::HOOK_MATCHER_EMPTY
                .at(&json.source, matcher.span())
                .with("version", EMPTY_MATCHER.last_old)
                .about(id)
                .patch(Safety::Unsafe, removal);
            reader.report(draft);
        }
        declared.push(Declared { id, group_index: handler.group_index, index: handler.index });
    }
    declared
}

fn apply_file_switch(
    reader: Reader,
    inventory: &mut Inventory,
    file: &ConfigFile,
    declared: &[Declared],
    is_enabled: bool,
    plugins_have_hooks: bool,
) {
    let Some(member) = file.json.root.member("hooks") else { return };
    let (json, hooks) = (&file.json, &member.value);
    let ids: Vec<EntryId> = declared.iter().map(|declared| declared.id).collect();
    let meant_to_run = inventory.select(&ids, |entry| entry.should_check || entry.is_active());
    let is_unsaid = !is_enabled && !hooks.has("enabled") && !hooks.cut_short && !meant_to_run.is_empty();
    if hooks.flag("enabled") == Some(false) {
        common::switch_off(reader, inventory, &ids, &json.source, hooks.span_of("enabled"), "hooks.enabled");
    } else if is_unsaid && file.is_user() && plugins_have_hooks {
        reader.report(rules::HOOKS_WOKEN_BY_PLUGIN.at(&json.source, member.key_span).about_all(meant_to_run));
    } else if is_unsaid {
        let draft = rules::HOOKS_NOT_ENABLED
            .at(&json.source, member.key_span)
            .note_if(plugins_have_hooks, messages::GUIDE_ON_PLUGIN_HOOKS);
        let patch = json.when_sound(|text| {
            (!hooks.has("_enabled")).then(|| edit::insert(text, hooks, "enabled", "true"))
        });
        let draft = draft.about_all(meant_to_run).patch(Safety::Unsafe, patch);
        reader.set_status(inventory, Status::Disabled, draft);
    }
    hook_handler::report_file_switches(reader, inventory, json, &ids, rules::SWITCH_THE_FILE);
    let running = inventory.select(&ids, |entry| !file.is_user() && entry.is_active());
    if !running.is_empty() {
        reader.report(rules::HOOK_DESKTOP_ONLY.at(&json.source, member.key_span).about_all(running));
    }
}
