//! The slices of a report that the page shows around the graph. Each is small, whatever the plan's size.

pub mod details;
pub mod list;
pub mod summary;

use orphanmap_core::Id;
use serde::{Deserialize, Serialize};

use crate::scene::Emphasis;
use crate::{Act, Atlas, Tone};

/// A line of a list. Its title is a sentence, with code in backticks.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub title: String,
    pub address: String,
    pub remark: String,
    pub tone: Tone,
    pub emphasis: Emphasis,
    pub act: Option<Act>,
}

impl Row {
    fn about(atlas: &Atlas, id: Id, title: String, tone: Tone) -> Self {
        let emphasis = match () {
            () if atlas.subject() == Some(id) => Emphasis::Selected,
            () if atlas.is_related(id) => Emphasis::Related,
            () => Emphasis::None,
        };
        let remark =
            if atlas.report.plans.len() > 1 { format!("in {}", atlas.report.plan_of(id).label) } else { String::new() };
        Self {
            title,
            address: atlas.report.resources[id].address.clone(),
            remark,
            tone,
            emphasis,
            act: Some(atlas.select(id)),
        }
    }
}
