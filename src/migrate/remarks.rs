//! What is said once about a migration, rather than of each thing in it.

use std::collections::HashSet;

use super::Route;
use super::planned_write::{PlannedWrite, Write};
use super::trial::TrialResult;
use crate::base::lang;
use crate::model::{self, Kind, Severity};
use crate::rules::Role;

/// `told` holds the fingerprints of the findings that a row has shown.
pub fn on(
    route: Route,
    carried: &[&PlannedWrite],
    result: &TrialResult,
    told: &HashSet<&str>,
) -> Vec<String> {
    let own_folder = format!(".{}", route.from.id());
    let mentions = [format!("{own_folder}/"), format!("{own_folder}\\")];
    let names_own_folder = |write: &Write| {
        let text = match write {
            Write::Text(_, text) => text.clone(),
            Write::Json { value, .. } => value.to_string(),
            Write::Passage(_, text) => text.split_once('\n').unwrap_or_default().1.into(),
            Write::Folder { .. } | Write::Omit(_) => return false,
        };
        mentions.iter().any(|mention| text.contains(mention))
    };
    let of_kind = |kind| carried.iter().filter(move |planned| planned.kind == kind).flat_map(|it| &it.writes);
    let still_needed =
        Kind::ALL.into_iter().filter(|kind| *kind != Kind::Plugin).flat_map(of_kind).any(names_own_folder);
    let lapsed = model::summarise(result.lapsed());
    let remarks = [
        still_needed.then(|| {
            tr!(
                "Keep the {own_folder} folder, because some copies still refer to files in it.",
                "部分副本仍引用 {own_folder} 中的文件，请保留该目录。"
            )
        }),
        (!lapsed.is_empty()).then(|| tr!("Approve these again: {lapsed}.", "需重新信任：{lapsed}。")),
    ];
    let (machine, files) = (&result.trial.machine, &result.trial.files);
    let closed = files.iter().filter(|(_, file)| file.old.is_some() && file.is_private()).map(|(path, _)| {
        tr!(
            "{} receives private text, so it becomes readable by you alone.",
            "{} 将包含原本他人无法读取的内容，因此改为仅所有者可读。",
            machine.show(path)
        )
    });
    let untold = result.new_findings.iter().filter(|finding| {
        finding.severity > Severity::Info
            && finding.role == Role::Remark
            && !told.contains(&*finding.fingerprint)
    });
    (route.format.remarks)(result.report().hosts[0], carried)
        .into_iter()
        .chain(remarks)
        .flatten()
        .chain(closed)
        .chain(untold.map(|finding| lang::sentences(&finding.cause, &finding.remedy)))
        .collect()
}
