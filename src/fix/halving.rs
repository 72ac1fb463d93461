//! Finding the changes at fault by trying them in halves.

/// What came of trying some changes together.
pub enum Attempt<T> {
    /// The search is over, with this result.
    Done(T),
    /// Each of them has been accepted or refused.
    Settled,
    /// They do harm, and it is not known which of them does.
    Unclear,
}

/// Tries all of `changes`, then each half of whatever is unclear, the earlier first.
pub fn by_halves<C, T>(changes: &[C], attempt: &mut impl FnMut(&[C]) -> Attempt<T>) -> Option<T> {
    match attempt(changes) {
        Attempt::Done(result) => Some(result),
        Attempt::Unclear if changes.len() > 1 => {
            let (first, second) = changes.split_at(changes.len() / 2);
            by_halves(first, attempt).or_else(|| by_halves(second, attempt))
        }
        Attempt::Settled | Attempt::Unclear => None,
    }
}
