//! Resources whose name the plan takes away for good, so that whatever looks them up by it finds nothing.

use foldhash::HashSet;

use super::Types;
use crate::catalog::entries::InferenceWords;
use crate::plan::{Action, Id, Plans, Resource};
use crate::value::Texts;

/// What is deleted or renamed, while nothing of its type is created under the old name.
pub(super) fn retired(plans: &Plans, words: &InferenceWords, types: &Types) -> HashSet<Id> {
    let managed = || plans.resources.iter().enumerate().filter(|(_, found)| found.managed && found.deposed.is_none());
    let family = |id: Id| types.of(id).family();
    let mut coming = HashSet::default();
    for (id, resource) in managed().filter(|(_, found)| found.action == Action::Create || found.action.replaces()) {
        coming.extend(new_names(resource, words).iter().map(|name| (family(id), name.to_ascii_lowercase())));
    }
    let is_retired = |&(id, resource): &(Id, &Resource)| {
        // A name that is not known yet may turn out the same.
        let may_go =
            resource.action == Action::Delete || (resource.action.replaces() && !new_names(resource, words).is_empty());
        may_go && {
            let mut returns = false;
            // Beside a name, a path is only a folder that many share.
            let is_folder = |attribute| words.is_path(attribute) && words.real_name(resource).is_some();
            words.each_identity(resource, |attribute, name| {
                returns |= !is_folder(attribute) && coming.contains(&(family(id), name.to_ascii_lowercase()));
            });
            !returns
        }
    };
    managed().filter(is_retired).map(|(id, _)| id).collect()
}

fn new_names<'r>(resource: &'r Resource, words: &InferenceWords) -> Texts<'r> {
    let mut names = Texts::new();
    words.identities.iter().for_each(|path| resource.after().texts(&path.0, &mut names));
    let own = resource.after().entries().iter().filter(|(name, _)| words.names_own_type(name, &resource.type_name));
    names.extend(own.filter_map(|(_, value)| value.scalar()));
    names
}
