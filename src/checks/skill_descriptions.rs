//! Skills whose descriptions have nearly the same words, so that the model cannot tell which to pick.

use std::collections::{BTreeMap, HashMap};
use std::hint::select_unpredictable;

use foldhash::fast::RandomState;

use crate::base::threads;
use crate::model::{Details, Entry, EntryId, Inventory, Kind};
use crate::rules::{Draft, skill_choice as rules};

/// The model sees no more of a description.
const LISTED_CHARACTERS: usize = 250;
const FEWEST_WORDS: usize = 3;
/// Each skill is compared with at most this many others for each of its rare words, which keeps the time linear.
const MOST_COMPARED: usize = 32;

/// The starts of words that mean much the same in any skill, so that they tell no two apart.
const VAGUE: [&str; 16] = [
    "analy", "audit", "build", "check", "creat", "examin", "generat", "help", "inspect", "look", "make",
    "review", "scan", "skill", "verif", "writ",
];
/// With one of these, the same words in another order ask for the opposite.
const DIRECTIONS: [&str; 5] = [" to ", " into ", "成", "转", "到"];

/// The hashes of a text's words, sorted. In Chinese and Japanese each character counts as one.
#[derive(Default)]
struct Words {
    hashes: Vec<u64>,
    outline: Outline,
}

/// Tells most texts apart at once.
#[derive(Clone, Copy, Default)]
struct Outline {
    /// One for each word.
    bits: u128,
    count: usize,
}

impl Outline {
    fn may_be_like(self, other: Self) -> bool {
        // Counting the bits of both halves at once may miss a difference, and never adds one.
        let differing = self.bits ^ other.bits;
        (differing as u64 | (differing >> 64) as u64).count_ones() as usize * 7 <= self.count + other.count
    }
}

impl Words {
    fn of(characters: impl Iterator<Item = char>) -> Self {
        let mix =
            |hash: u64, c: char| (hash ^ u64::from(c)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        // The word so far, and the same without a final `s`.
        let (mut hashes, mut count, mut word, mut stem) = ([0; LISTED_CHARACTERS + 1], 0, 0, 0);
        characters.take(LISTED_CHARACTERS).chain([' ']).for_each(|c| {
            let (c, is_letter) = match c.is_ascii() {
                true => (c.to_ascii_lowercase(), c.is_ascii_alphanumeric()),
                false if is_ideograph(c) => (c, false),
                false => (c.to_lowercase().next().unwrap_or(c), c.is_alphanumeric()),
            };
            // No branch, since the processor cannot foresee where a word ends.
            hashes[count] = stem;
            count += usize::from(!is_letter & (stem != 0));
            word = select_unpredictable(is_letter, mix(word, c), 0);
            stem = select_unpredictable(c == 's', stem, word);
            if is_ideograph(c) {
                hashes[count] = mix(0, c);
                count += 1;
            }
        });
        let mut hashes = hashes[..count].to_vec();
        hashes.sort_unstable();
        hashes.dedup();
        let bits = hashes.iter().fold(0, |bits, hash| bits | 1 << (hash % 128));
        Self { outline: Outline { bits, count: hashes.len() }, hashes }
    }

    fn has(&self, hash: &u64) -> bool {
        self.hashes.binary_search(hash).is_ok()
    }

    /// Whether three quarters of all their words are in both.
    fn is_like(&self, other: &Self) -> bool {
        let total = self.hashes.len() + other.hashes.len();
        let Some(may_lack) = self.hashes.len().checked_sub((total * 3).div_ceil(7)) else { return false };
        self.hashes.iter().filter(|hash| !other.has(hash)).nth(may_lack).is_none()
    }
}

fn is_ideograph(c: char) -> bool {
    ('\u{3040}'..='\u{9fff}').contains(&c)
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

pub struct Skill<'s> {
    id: EntryId,
    entry: &'s Entry,
    description: &'s str,
    words: Words,
}

impl Skill<'_> {
    /// Whether its name says what its description has and the other's lacks, as in `go-style` beside `python-style`.
    fn names_its_difference(&self, other: &Self) -> bool {
        let [name, own, other_name, others] =
            [&*self.entry.name, self.description, &*other.entry.name, other.description]
                .map(str::to_lowercase);
        let has = |text: &str, word: &str| {
            tokens(text).any(|it| it == word || word.len() > 2 && it.starts_with(word))
        };
        // A Chinese description cannot repeat the name, so there a family shows only by its names.
        let is_family = own.contains(is_ideograph)
            && tokens(&name).any(|word| has(&other_name, word))
            && self.words.hashes.iter().any(|hash| !other.words.has(hash))
            && other.words.hashes.iter().any(|hash| !self.words.has(hash));
        let mut telling = tokens(&name)
            .filter(|word| !has(&other_name, word) && !VAGUE.iter().any(|start| word.starts_with(start)));
        telling.any(|word| is_family || has(&own, word) && !has(&others, word))
    }

    fn is_reverse_of(&self, other: &Self) -> bool {
        self.words.hashes == other.words.hashes
            && self.description.len() == other.description.len()
            && DIRECTIONS.iter().any(|word| self.description.contains(word))
            && !self.description.eq_ignore_ascii_case(other.description)
    }

    /// Whether nothing tells it from another whose words are much the same.
    fn rivals(&self, other: &Self) -> bool {
        self.entry.name != other.entry.name
            && !self.is_reverse_of(other)
            && !self.names_its_difference(other)
            && !other.names_its_difference(self)
    }
}

/// The skills that the model chooses among.
pub fn listed(inventory: &Inventory) -> Vec<Skill<'_>> {
    let skill = |&id: &EntryId| {
        let entry = &inventory[id];
        let Details::Skill { description, when_to_use, for_model: true } = &entry.details else {
            return None;
        };
        let text = description.chars().chain([' ']).chain(when_to_use.iter().flat_map(|text| text.chars()));
        let is_listed = entry.is_loaded() || (entry.awaits_install() && entry.should_check);
        let words = is_listed.then(|| Words::of(text))?;
        (words.hashes.len() >= FEWEST_WORDS).then_some(Skill { id, entry, description, words })
    };
    threads::map(&inventory.of_kind(Kind::Skill), skill).into_iter().flatten().collect()
}

pub fn check(skills: &[Skill]) -> Vec<Draft<'static>> {
    let draft = |mut group: Vec<&Skill>| {
        // It sits on a file that the user can edit.
        group.sort_by_key(|skill| (!skill.entry.should_check, skill.entry.origin.plugin.is_some()));
        let first = group[0].entry;
        let draft =
            rules::SKILL_DESCRIPTIONS_ALIKE.on(first.path.as_deref().filter(|_| first.should_check)?);
        Some(draft.about_all(group.iter().map(|skill| skill.id)))
    };
    groups(skills).into_iter().filter_map(draft).collect()
}

/// Each skill joins the first earlier one that it rivals. Two such texts share one of the rarest quarter of their words.
fn groups<'g, 's>(skills: &'g [Skill<'s>]) -> Vec<Vec<&'g Skill<'s>>> {
    let mut counts: HashMap<u64, u32, RandomState> = HashMap::default();
    for hash in skills.iter().flat_map(|skill| &skill.words.hashes) {
        *counts.entry(*hash).or_default() += 1;
    }
    let rare_words = |skill: &Skill| {
        let mut rare: Vec<_> = skill.words.hashes.iter().map(|hash| (counts[hash], *hash)).collect();
        let quarter = rare.len() / 4;
        rare.select_nth_unstable(quarter).0.sort_unstable();
        rare.truncate(quarter + 1);
        rare.retain(|(count, _)| *count > 1);
        rare
    };
    let (mut having, mut groups) =
        (HashMap::<u64, Vec<(Outline, usize)>, RandomState>::default(), BTreeMap::new());
    for (index, (skill, rare)) in skills.iter().zip(threads::map(skills, rare_words)).enumerate() {
        let outline = skill.words.outline;
        let is_rival = |(theirs, other): &&(Outline, usize)| {
            outline.may_be_like(*theirs)
                && skill.words.is_like(&skills[*other].words)
                && skill.rivals(&skills[*other])
        };
        let mut lists = rare.iter().filter_map(|(_, hash)| having.get(hash));
        match lists.find_map(|list| list[list.len().saturating_sub(MOST_COMPARED)..].iter().rfind(is_rival)) {
            Some(&(_, first)) => groups.entry(first).or_insert_with(|| vec![&skills[first]]).push(skill),
            None => rare.iter().for_each(|(_, hash)| having.entry(*hash).or_default().push((outline, index))),
        }
    }
    groups.into_values().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_are_alike_by_their_words_in_any_script() {
        for (a, b, want) in [
            ("Reviews pull requests for bugs.", "review PULL request, for bug", true),
            (
                "Use when reviewing a pull request for bugs",
                "Use when reviewing a merge request for bugs",
                true,
            ),
            ("Use when deploying to staging", "Use when deploying to production", false),
            ("审查代码改动并指出潜在的问题和风险", "审查代码变更并指出潜在的问题和风险", true),
            ("审查代码改动并指出潜在的问题", "为代码改动编写单元测试", false),
            ("部署到测试环境", "部署到生产环境", false),
        ] {
            let [ours, theirs] = [a, b].map(|text| Words::of(text.chars()));
            assert_eq!(ours.is_like(&theirs), want, "{a} | {b}");
            assert!(!want || ours.outline.may_be_like(theirs.outline), "{a} | {b}");
        }
    }
}
