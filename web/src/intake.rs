//! The ways in which files reach the page. Their bytes are read in the worker.

use std::pin::Pin;

use gloo::utils::window;
use js_sys::{Array, JsString, Promise, Reflect};
use orphanmap_page::files::{is_worth_searching, is_worth_taking};
use orphanmap_wasm::protocol::{Content, Upload};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    DataTransfer, File, FileList, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry, Response, Url,
};

use crate::host::Runtime;

const FOLDER_NOT_READ: &str = "The dropped folder could not be read. A browser does not let a page that is opened \
    from disk read one. Use the folder picker: Choose a folder, or Open a folder in the Open menu.";

/// Files that take a while to find.
pub type Gathering = Pin<Box<dyn Future<Output = Result<Vec<Upload>, String>>>>;

pub fn from_text(name: &str, text: &JsValue) -> Vec<Upload> {
    Vec::from_iter(Content::of_text(text).map(|content| Upload::new(name, false, content)))
}

pub fn from_pasted_text(text: &JsValue) -> Vec<Upload> {
    /// Room for the comments at the top of a rules file.
    const START: u32 = 1 << 14;
    let start = String::from(text.unchecked_ref::<JsString>().slice(0, START));
    Vec::from_iter(Content::of_text(text).map(|content| Upload::pasted(&start, content)))
}

/// From a picker of files or of a folder.
pub fn from_list(files: Option<FileList>) -> Vec<Upload> {
    let upload = |file: File| {
        let path = Reflect::get(&file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
        match path.as_deref().and_then(|path| path.split_once('/')) {
            Some((_, inside)) => {
                is_worth_taking(inside).then(|| Upload::new(inside.to_owned(), true, Content(file.into())))
            }
            None => Some(Upload::new(file.name(), false, Content(file.into()))),
        }
    };
    files.iter().flat_map(|files| (0..files.length()).filter_map(|at| files.get(at))).filter_map(upload).collect()
}

/// The text stays a JavaScript string: a plan has no business in the page's own wasm memory.
fn text_of(transfer: &DataTransfer) -> Option<JsValue> {
    let get_data: js_sys::Function = Reflect::get(transfer, &"getData".into()).ok()?.dyn_into().ok()?;
    get_data.call1(transfer, &"text/plain".into()).ok().filter(JsValue::is_truthy)
}

pub fn from_paste(transfer: &DataTransfer) -> Vec<Upload> {
    let files = from_list(transfer.files());
    text_of(transfer).filter(|_| files.is_empty()).map_or(files, |text| from_pasted_text(&text))
}

/// A drop's entries can be had only during its event, and their contents only after it.
pub fn from_drop(transfer: &DataTransfer) -> Gathering {
    let items = transfer.items();
    let entries: Vec<FileSystemEntry> =
        (0..items.length()).filter_map(|at| items.get(at)?.webkit_get_as_entry().ok()?).collect();
    if !entries.iter().any(FileSystemEntry::is_directory) {
        return Box::pin(std::future::ready(Ok(from_list(transfer.files()))));
    }
    Box::pin(async { walk(entries).await.map_err(|_| FOLDER_NOT_READ.to_owned()) })
}

async fn walk(entries: Vec<FileSystemEntry>) -> Result<Vec<Upload>, JsValue> {
    let is_alone = entries.len() == 1;
    let mut waiting: Vec<_> =
        entries.into_iter().map(|entry| (if is_alone { String::new() } else { entry.name() }, entry, false)).collect();
    let mut uploads = Vec::new();
    while let Some((path, entry, is_in_folder)) = waiting.pop() {
        if entry.is_directory() && (!is_in_folder || is_worth_searching(&path)) {
            let inside = |child: &FileSystemEntry| {
                if path.is_empty() { child.name() } else { format!("{path}/{}", child.name()) }
            };
            waiting
                .extend(children(entry.unchecked_ref()).await?.into_iter().map(|child| (inside(&child), child, true)));
        } else if entry.is_file() && (!is_in_folder || is_worth_taking(&path)) {
            let entry: &FileSystemFileEntry = entry.unchecked_ref();
            let file =
                JsFuture::from(Promise::new(&mut |done, fail| entry.file_with_callback_and_callback(&done, &fail)))
                    .await?;
            uploads.push(Upload::new(path, is_in_folder, Content(file.unchecked_into())));
        }
    }
    Ok(uploads)
}

async fn children(folder: &FileSystemDirectoryEntry) -> Result<Vec<FileSystemEntry>, JsValue> {
    let (reader, mut all) = (folder.create_reader(), Vec::new());
    // Browsers hand them over a hundred at a time.
    loop {
        let next = Promise::new(&mut |done, fail| _ = reader.read_entries_with_callback_and_callback(&done, &fail));
        let batch: Array = JsFuture::from(next).await?.unchecked_into();
        if batch.length() == 0 {
            return Ok(all);
        }
        all.extend(batch.iter().map(JsCast::unchecked_into));
    }
}

/// `?src=URL`. Anyone can send such a link, so it reaches only the site's own origin.
pub fn from_link(source: String, runtime: Runtime) -> Gathering {
    let location = window().location();
    let origin = location.href().and_then(|base| Url::new_with_base(&source, &base)).map(|url| url.origin());
    if origin.is_ok_and(|origin| origin != "null" && Ok(origin) == location.origin()) {
        return from_url(source, runtime);
    }
    Box::pin(std::future::ready(Err("`?src=` opens only files from the same origin as this page.".to_owned())))
}

pub fn from_url(url: String, runtime: Runtime) -> Gathering {
    // A query can hold a token.
    let path = url.split(['?', '#']).next().unwrap_or_default();
    let last = path.rsplit('/').next().filter(|last| !last.is_empty() && !url.starts_with("data:"));
    let name = last.unwrap_or("plan").to_owned();
    Box::pin(async move {
        let unreachable = |_| {
            format!(
                "{name}: it could not be fetched. Check its address, and that a Content-Security-Policy allows it in `connect-src`."
            )
        };
        let response: Response = JsFuture::from(runtime.fetch_input(&url)).await.map_err(unreachable)?.unchecked_into();
        if !response.ok() {
            return Err(format!("{name}: the server answered with status {}.", response.status()));
        }
        let content = JsFuture::from(response.blob().map_err(unreachable)?).await.map_err(unreachable)?;
        Ok(vec![Upload::new(name, false, Content(content.unchecked_into()))])
    })
}
