//! The library's one error type.

/// A result whose error is pelage's own.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused. A refused call changes nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value is out of range, or does not fit the others.
    #[error("{0}")]
    Invalid(String),
    /// A stated limit, or one of the device's, would be passed.
    #[error("too many {what}: {wanted}, and the limit is {limit}")]
    Limit {
        /// What was counted.
        what: &'static str,
        /// How many the call needs.
        wanted: usize,
        /// How many there can be.
        limit: usize,
    },
    /// A model's file could not be loaded.
    #[error("{place}: {fault}")]
    File {
        /// From the outside in, such as `cat.glb: mesh 0, primitive 1: POSITION: accessor 4`.
        place: String,
        /// What is wrong there: [`Error::Invalid`] or [`Error::Limit`].
        fault: Box<Error>,
    },
    /// The handle's object was removed, or never was in this crowd.
    #[error("stale {0} handle: it was removed, or belongs to another crowd")]
    StaleHandle(&'static str),
}

/// Returns [`Error::Invalid`] with a formatted message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        match $condition {
            true => {}
            false => return Err($crate::Error::Invalid(format!($($message)+))),
        }
    };
}
pub(crate) use ensure;

pub(crate) fn within_limit(what: &'static str, wanted: usize, limit: usize) -> Result<()> {
    if wanted > limit {
        return Err(Error::Limit { what, wanted, limit });
    }
    Ok(())
}
