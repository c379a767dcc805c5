//! The folders of source that were given, and whether one of them is a plan's root module.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;

use super::Workspace;
use super::config::{Comparison, Difference, ROOT_MODULE, Source};
use crate::source::code::{Code, is_local};
use crate::source::syntax::{Attribute, Span};
use crate::source::{Flaw, MANIFEST, SourceFile, installed_modules, is_configuration, is_values, path};
use crate::text::printable;

/// A tree, and a path in it.
pub type Folder = (usize, String);

/// The error has the file that cannot be used.
type Parsed = Result<Rc<Code>, (usize, Flaw)>;

pub struct Shelf<'a> {
    files: &'a [SourceFile],
    folders: BTreeMap<Folder, Vec<usize>>,
    /// Each folder is parsed once for Terraform, or for OpenTofu, however many plans and calls use it.
    parsed: HashMap<(Folder, bool), Parsed>,
}

pub struct Fit<'a> {
    pub source: Source<'a>,
    /// Parts of it that are missing or left out.
    pub gaps: Vec<String>,
    pub is_relinked: bool,
}

impl<'a> Shelf<'a> {
    pub fn new(files: &'a [SourceFile]) -> Self {
        let mut folders = BTreeMap::<Folder, Vec<usize>>::new();
        for (id, file) in files.iter().enumerate() {
            folders.entry((file.tree, path::split(&file.path).0.to_owned())).or_default().push(id);
        }
        Self { files, folders, parsed: HashMap::default() }
    }

    pub fn has_code(&self, folder: &Folder) -> bool {
        self.folders.get(folder).is_some_and(|ids| ids.iter().any(|&id| is_configuration(&self.files[id].path)))
    }

    /// Those that could be a root module.
    pub fn folders(&self) -> impl Iterator<Item = &Folder> {
        self.folders
            .keys()
            .filter(|folder| self.has_code(folder) && !folder.1.split('/').any(|part| part == ".terraform"))
    }

    pub fn file(&self, tree: usize, path: &str) -> Option<&'a SourceFile> {
        let ids = self.folders.get(&(tree, path::split(path).0.to_owned()))?;
        ids.iter().map(|&id| &self.files[id]).find(|file| file.path == path)
    }

    pub fn code(&mut self, folder: &Folder, is_tofu: bool) -> Parsed {
        let ids = self.folders.get(folder).map_or(&[][..], Vec::as_slice);
        let is_tofu = is_tofu && ids.iter().any(|&id| self.files[id].path.contains(".tofu"));
        let read = || Code::read(self.files, ids, &folder.1, is_tofu).map(Rc::new);
        self.parsed.entry((folder.clone(), is_tofu)).or_insert_with(read).clone()
    }

    /// The folder as the workspace's root module, or why it is not. Not every plan shows that OpenTofu made it.
    pub fn fit(&mut self, root: &Folder, workspace: &Workspace) -> Result<Fit<'a>, String> {
        let first = self.fit_for(root, workspace, workspace.is_opentofu);
        first.or_else(|reason| self.fit_for(root, workspace, !workspace.is_opentofu).map_err(|_| reason))
    }

    fn fit_for(&mut self, (tree, root): &Folder, workspace: &Workspace, is_tofu: bool) -> Result<Fit<'a>, String> {
        let config = &workspace.config;
        let manifest = self.file(*tree, &path::join(root, MANIFEST)).map_or("", |file| &file.text);
        let installed: HashMap<String, String> = installed_modules(manifest).into_iter().collect();
        let (label, values) = (String::new(), HashMap::default());
        let mut source =
            Source { files: self.files, label, root: root.clone(), code: Vec::new(), values, is_saved_plan: false };
        let (mut comparison, mut gaps) = (Comparison { config, files: self.files, is_relinked: false }, Vec::new());
        // Callers come before what they call.
        for (id, module) in config.modules.iter().enumerate() {
            let address = config.address_of(id);
            let folder = match module.parent.map(|parent| source.code[parent].as_ref()) {
                None => Some(root.clone()),
                Some(None) => {
                    source.code.push(None);
                    continue;
                }
                Some(Some(caller)) => match module.source.as_deref().filter(|written| is_local(written)) {
                    Some(written) => Some(path::join(&caller.folder, written)),
                    None => {
                        let key = Vec::from_iter(address.split('.').skip(1).step_by(2)).join(".");
                        installed.get(&key).map(|folder| path::join(root, folder))
                    }
                },
            };
            let folder =
                folder.map(|folder| (*tree, folder)).filter(|folder| id == ROOT_MODULE || self.has_code(folder));
            let Some(folder) = folder else {
                gaps.push(format!("has no code for `{}`, so that is read from the plan alone", printable(&address)));
                source.code.push(None);
                continue;
            };
            let code = self
                .code(&folder, is_tofu)
                .map_err(|(file, flaw)| format!("{} {flaw}", printable(&source.name_of(file))))?;
            comparison.module(id, &code).map_err(|difference| describe(&difference, &address, &source))?;
            source.code.push(Some(code));
        }
        source.values = self.values(&source, *tree, workspace, &mut gaps);
        Ok(Fit { source, gaps, is_relinked: comparison.is_relinked })
    }

    /// A plan does not say which `-var-file` it had, so an entry counts if it has the plan's value.
    fn values(
        &self,
        source: &Source,
        tree: usize,
        workspace: &Workspace,
        gaps: &mut Vec<String>,
    ) -> HashMap<String, Attribute> {
        let beneath = self.folders.range((tree, source.root.clone())..);
        let beneath = beneath.take_while(|((own, folder), _)| *own == tree && folder.starts_with(&source.root));
        let is_near = |folder: &Folder| {
            folder.1 == source.root || (path::split(&folder.1).0 == source.root && !self.has_code(folder))
        };
        let mut found = HashMap::<String, (usize, Attribute)>::default();
        for &id in beneath
            .filter(|(folder, _)| is_near(folder))
            .flat_map(|(_, ids)| ids)
            .filter(|&&id| is_values(&self.files[id].path))
        {
            let name = source.name_of(id);
            let entries = self.files[id]
                .parse(id)
                .inspect_err(|flaw| gaps.push(format!("has {}, which {flaw}", printable(&name))));
            let value_of = |entry: &Attribute| workspace.variables.get(&entry.name).entry("value");
            let (fitting, others): (Vec<_>, Vec<_>) = entries
                .unwrap_or_default()
                .attributes
                .into_iter()
                .filter(|entry| value_of(entry).is_some())
                .partition(|entry| value_of(entry).is_some_and(|value| entry.value.gives(value)));
            // Terraform reads some files by itself, even if another then overrides a value. The rest count only as a whole.
            let is_automatic = crate::source::is_automatic(&name);
            let worth = fitting.len();
            for entry in fitting.into_iter().filter(|_| is_automatic || others.is_empty()) {
                if found.get(&entry.name).is_none_or(|(known, _)| *known <= worth) {
                    found.insert(entry.name.clone(), (worth, entry));
                }
            }
        }
        found.into_iter().map(|(name, (_, entry))| (name, entry)).collect()
    }
}

fn describe(difference: &Difference, module: &str, source: &Source) -> String {
    let name = |local: &str| printable(&super::address::join(module, local)).into_owned();
    let at = |span: &Span| source.location(*span);
    match difference {
        Difference::OnlyPlanned(local) => format!("it does not match the plan, which has `{}`", name(local)),
        Difference::OnlyWritten(local, span) => {
            format!("it does not match the plan, which lacks `{}` ({})", name(local), at(span))
        }
        Difference::Argument(local, argument, span) => {
            format!("it does not match the plan in `{}` of `{}` ({})", printable(argument), name(local), at(span))
        }
    }
}
