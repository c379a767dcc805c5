//! The list of inputs, and what a new file does to it.

use std::collections::BTreeSet;

use orphanmap_core::input::{Incoming, Role, is_saved_plan, is_worth_entering, is_worth_reading};
use orphanmap_core::sort::{Gather, SmallSort};
use orphanmap_core::{Inputs, Origin, Use};
use serde::{Deserialize, Serialize};

const PASTED_RULES: &str = "pasted rules.toml";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Upload<C> {
    pub name: String,
    pub is_in_folder: bool,
    /// It is the approved plan, which the others are compared with.
    pub is_baseline: bool,
    /// Files that were chosen together have the same number. A browser does not tell their folders.
    pub batch: u32,
    pub content: C,
}

impl<C> Upload<C> {
    pub fn new(name: impl Into<String>, is_in_folder: bool, content: C) -> Self {
        Self { name: name.into(), is_in_folder, is_baseline: false, batch: 0, content }
    }

    /// A name tells a file's role, so text gets one by how it starts.
    pub fn pasted(start: &str, content: C) -> Self {
        let name = match Role::of_text(start) {
            Role::Plan | Role::Source => "pasted text",
            Role::Rules => PASTED_RULES,
            Role::Lock => "pasted.lock.hcl",
        };
        Self::new(name, false, content)
    }

    pub fn origin(&self) -> Origin {
        if self.is_in_folder { Origin::InFolder } else { Origin::Named }
    }

    pub fn add_to(&self, inputs: &mut Inputs, bytes: Vec<u8>) {
        self.adder()(inputs, &self.name, bytes, self.origin());
    }

    pub fn add_arrived_to(&self, inputs: &mut Inputs, file: Incoming) {
        inputs.add_arrived(&self.name, file, self.origin(), self.adder());
    }

    /// A baseline has no use for source.
    fn adder(&self) -> fn(&mut Inputs, &str, Vec<u8>, Origin) {
        if self.is_baseline { Inputs::add } else { Inputs::add_any }
    }

    pub fn role(&self) -> Role {
        Role::of(&self.name)
    }

    /// For a file of source, a number that all have that came with it. They are listed and removed as one.
    pub fn tree(&self) -> Option<u32> {
        (self.role() == Role::Source).then_some(self.batch)
    }

    /// It may hold a plan that is to be judged.
    pub fn is_plan(&self) -> bool {
        self.role() == Role::Plan && !self.is_baseline
    }
}

/// The files of a request, read.
#[derive(Default)]
pub struct Contents {
    pub own: Inputs,
    pub baseline: Inputs,
}

impl Contents {
    /// Where the upload at this place in the list goes.
    pub fn ready_for<C>(&mut self, uploads: &[Upload<C>], at: usize) -> &mut Inputs {
        let inputs = if uploads[at].is_baseline { &mut self.baseline } else { &mut self.own };
        if at == 0 || uploads[at - 1].batch != uploads[at].batch {
            inputs.start_batch();
        }
        inputs
    }
}

/// Whether they are only rules, lock files, source or a baseline that the reader chose, which go with plans and stand for none.
pub(crate) fn are_companions<C>(uploads: &[Upload<C>]) -> bool {
    !uploads.is_empty() && uploads.iter().all(|upload| !upload.is_in_folder && !upload.is_plan())
}

/// Whether to take a file that lies in a folder.
pub fn is_worth_taking(path: &str) -> bool {
    let is_in_sight = path.split('/').rev().skip(1).all(is_worth_entering);
    is_worth_reading(path)
        || (is_in_sight && (is_saved_plan(path) || Role::of(path) == Role::Rules))
        || (Role::of(path) == Role::Source
            && path.rsplit_once('/').is_none_or(|(folder, _)| is_worth_searching(folder)))
}

/// Whether to look into a folder that lies in one. Of `.terraform`, only the downloaded modules count.
pub fn is_worth_searching(path: &str) -> bool {
    let mut parts = path.split('/').peekable();
    std::iter::from_fn(|| Some((parts.next()?, parts.peek().copied()))).all(|(name, next)| {
        is_worth_entering(name) || (name == ".terraform" && next.is_none_or(|next| next == "modules"))
    })
}

/// Who gave a file.
#[derive(Debug, Clone, PartialEq)]
pub enum Giver {
    Reader,
    /// Of the page around the element. The reader cannot remove it.
    Author,
    /// With the value of `?src=`.
    Link(String),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Input<C> {
    pub id: u32,
    /// Only lock files, source and a baseline share a name with another.
    pub upload: Upload<C>,
    pub giver: Giver,
    /// `None` until it has been read.
    pub used_as: Option<Use>,
    own_name: String,
}

impl<C> Input<C> {
    /// Rules are the reader's own, and stay from plan to plan.
    pub(crate) fn is_rules(&self) -> bool {
        self.upload.role() == Role::Rules && !matches!(self.used_as, Some(Use::Unused(_)))
    }

    /// So does what was approved, since the next plan is likely the next push.
    pub(crate) fn stays(&self) -> bool {
        self.is_rules() || self.upload.is_baseline
    }

    /// A mended file takes the place of the bad one, and an edited rules file that of the earlier one.
    fn gives_way_to(&self, name: &str) -> bool {
        let is_of_no_use = self.used_as.as_ref().is_some_and(Use::is_none);
        self.own_name == name && !self.upload.is_baseline && (is_of_no_use || (self.is_rules() && name != PASTED_RULES))
    }
}

/// Puts the copies that a worker has made in place of the files.
pub(crate) fn keep<C>(inputs: &mut [Input<C>], copies: Vec<C>) {
    inputs.iter_mut().zip(copies).for_each(|(own, copy)| own.upload.content = copy);
}

/// Puts files that came together at the end of the list. `number` gives a new number each time.
pub(crate) fn join<C>(
    inputs: &mut Vec<Input<C>>,
    mut uploads: Vec<Upload<C>>,
    giver: &Giver,
    mut number: impl FnMut() -> u32,
) {
    uploads.order_by(|a, b| a.name.split('/').cmp(b.name.split('/')).then(a.is_in_folder.cmp(&b.is_in_folder)));
    let arriving: BTreeSet<&str> =
        uploads.iter().filter(|upload| !upload.is_baseline).map(|upload| upload.name.as_str()).gather();
    let has_baseline = uploads.iter().any(|upload| upload.is_baseline);
    inputs.retain(|old| !(has_baseline && old.upload.is_baseline));
    inputs.retain(|old| !arriving.get(old.own_name.as_str()).is_some_and(|name| old.gives_way_to(name)));
    // Source that is given again has been edited. That which came with a plan of its own stays with it.
    let is_source = |input: &Input<C>| input.upload.role() == Role::Source;
    let again = inputs.iter().filter(|old| is_source(old) && arriving.contains(old.own_name.as_str()));
    let mut outdated = again.map(|old| old.upload.batch).gather::<BTreeSet<_>>();
    let is_planned = |old: &&Input<C>| matches!(old.used_as, Some(Use::Plan(_))) && uploads.iter().any(Upload::is_plan);
    inputs.iter().filter(is_planned).for_each(|old| _ = outdated.remove(&old.upload.batch));
    inputs.retain(|old| !(is_source(old) && outdated.contains(&old.upload.batch)));
    let mut taken: BTreeSet<String> =
        inputs.iter().filter(|input| !input.upload.is_baseline).map(|input| input.upload.name.clone()).gather();
    let batch = number();
    for upload in uploads {
        let (own_name, role) = (upload.name.clone(), upload.role());
        // A selection names its plan, so a name must not pass to another plan when an earlier one is removed.
        let numbered = |copy: usize| match own_name.strip_suffix(".toml") {
            _ if copy == 1 => own_name.clone(),
            Some(stem) => format!("{stem} ({copy}).toml"),
            None => format!("{own_name} ({copy})"),
        };
        let name = (1..)
            .map(numbered)
            .find(|name| matches!(role, Role::Lock | Role::Source) || upload.is_baseline || taken.insert(name.clone()));
        let upload = Upload { name: name.unwrap_or_default(), batch, ..upload };
        inputs.push(Input { id: number(), upload, giver: giver.clone(), used_as: None, own_name });
    }
}
