//! The worker's state, and its answer to each request.

use orphanmap_core::sort::SmallSort;
use orphanmap_core::{Analysis, Catalog, InputError, Inputs, Use};

use crate::files::{Contents, Upload};
use crate::protocol::{KnownRules, Loaded, Reply, Request, Sight};
use crate::session::Session;

#[derive(Default)]
pub struct Responder {
    inputs: Option<&'static Inputs>,
    session: Option<Session<'static>>,
    /// Every provider's rules, which only the rules panel needs.
    catalog: Option<Catalog>,
}

impl Responder {
    /// `contents` are the request's files, read. `file_of` makes a file of an export's text.
    pub fn answer<C>(&mut self, request: Request<C>, contents: Contents, file_of: fn(String) -> Option<C>) -> Reply<C> {
        match (request, &mut self.session) {
            (Request::Load(uploads, sight), _) => Reply::Loaded(self.load(&uploads, contents, &sight)),
            // Only the browser holds the files.
            (Request::Copy, _) => Reply::Read(Vec::new()),
            (Request::Rules(type_name), _) => {
                let inputs = self.inputs.unwrap_or(&contents.own);
                let catalog = self.catalog.get_or_insert_with(|| Catalog::load(inputs, |_| true).0);
                Reply::Rules(known_rules(catalog, type_name.trim()))
            }
            (Request::Show(sight, command), Some(session)) => {
                command.into_iter().for_each(|command| session.obey(command));
                Reply::Shown(session.picture(&sight))
            }
            (Request::Export(sight, format, with_diffs), Some(session)) => {
                (session.export(&sight, &format, with_diffs).and_then(file_of))
                    .map_or_else(|| Reply::Refused("The export could not be written.".to_owned()), Reply::Exported)
            }
            (Request::Show(..) | Request::Export(..), None) => Reply::Refused("No plan is loaded.".to_owned()),
        }
    }

    /// The files that were loaded, but for a baseline.
    pub fn inputs(&self) -> Option<&'static Inputs> {
        self.inputs
    }

    fn load<C>(&mut self, uploads: &[Upload<C>], contents: Contents, sight: &Sight) -> Loaded {
        // The analysis borrows from the files until the worker ends.
        let inputs = &*Box::leak(Box::new(contents.own));
        let (mut analysis, uses) = Analysis::with_uses(inputs);
        let compared = analysis.as_mut().ok().filter(|_| uploads.iter().any(|upload| upload.is_baseline));
        let failures =
            compared.and_then(|analysis| analysis.compare_with(&contents.baseline).err()).unwrap_or_default();
        let use_as_baseline =
            |upload: &Upload<C>| match failures.iter().find(|error| error.file == upload.name).or(failures.first()) {
                Some(error) if error.file == upload.name => Use::Failed(error.problem.to_string()),
                Some(error) => Use::Failed(error.to_string()),
                None => Use::Baseline,
            };
        let mut uses = uses.into_iter();
        let uses = uploads
            .iter()
            .filter_map(|upload| if upload.is_baseline { Some(use_as_baseline(upload)) } else { uses.next() })
            .collect();
        let errors = analysis.as_ref().map_or_else(Vec::as_slice, Analysis::errors);
        let errors = errors.iter().chain(&failures).map(InputError::to_string).collect();
        *self = Self { inputs: Some(inputs), session: analysis.ok().map(Session::new), catalog: None };
        Loaded { picture: self.session.as_mut().map(|session| session.picture(sight)), uses, errors }
    }
}

fn known_rules(catalog: &Catalog, type_name: &str) -> KnownRules {
    const MOST_SIMILAR: usize = 24;
    let is_similar = |name: &&str| {
        *name != type_name && !name.contains('*') && type_name.split_whitespace().all(|word| name.contains(word))
    };
    let mut similar: Vec<(&str, usize)> = catalog.parents().into_iter().filter(|(name, _)| is_similar(name)).collect();
    similar.order_by_key(|(_, rules)| std::cmp::Reverse(*rules));
    let mut by_id = if type_name.contains('.') { catalog.list_by_id(&format!("{type_name}*")) } else { Vec::new() };
    by_id.order_by_key(|entry| entry.id != type_name);
    let left_out = by_id.len().saturating_sub(MOST_SIMILAR) + similar.len().saturating_sub(MOST_SIMILAR);
    by_id.truncate(MOST_SIMILAR);
    KnownRules {
        left_out,
        by_id,
        rule_count: catalog.rule_count(),
        summary: catalog.describe(type_name),
        similar: similar.into_iter().take(MOST_SIMILAR).map(|(name, _)| name.to_owned()).collect(),
    }
}
