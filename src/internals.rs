//! The private modules, as `web/binding` and the fuzz targets see them. Nothing here is part of the library's API.

pub use crate::board::general::{Board, Game};

macro_rules! expose {
    ($($module:ident),*) => {
        $(pub mod $module {
            pub use crate::$module::*;
        })*
    };
}

expose!(check, course, host, report, story, syntax, tournament);

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
