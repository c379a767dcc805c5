//! The files that the page can save.

use orphanmap_page::protocol::Format;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use crate::host::Runtime;

#[derive(Clone, Copy, PartialEq)]
pub enum Export {
    Review,
    Markdown,
    Svg,
    Png,
    Json,
    Patch,
}

impl Export {
    pub const ALL: [Export; 6] =
        [Export::Review, Export::Markdown, Export::Svg, Export::Png, Export::Json, Export::Patch];

    /// Its name and what it is for.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Export::Review => ("HTML", "this viewer with the report inside"),
            Export::Markdown => ("Markdown", "for a pull request"),
            Export::Svg => ("SVG", "the graph, for a wiki"),
            Export::Png => ("PNG", "the graph, for a chat"),
            Export::Json => ("JSON", "the report, to store or embed"),
            Export::Patch => ("Patch", "the safe fixes, for patch -p1 in the root module"),
        }
    }

    pub async fn format(self, runtime: &Runtime) -> Format {
        match self {
            Export::Review => {
                let viewer = JsFuture::from(runtime.viewer_page()).await;
                Format::Review(viewer.ok().and_then(|text| text.as_string()).unwrap_or_default())
            }
            Export::Markdown => Format::Markdown,
            Export::Svg | Export::Png => Format::Svg,
            Export::Json => Format::Json,
            Export::Patch => Format::Patch,
        }
    }

    pub async fn save(self, runtime: &Runtime, mut content: Blob) -> Result<(), String> {
        let (name, media_type) = match self {
            Export::Review => ("orphanmap-review.html", "text/html"),
            Export::Markdown => ("orphanmap.md", "text/markdown"),
            Export::Svg => ("orphanmap.svg", "image/svg+xml"),
            Export::Png => ("orphanmap.png", "image/png"),
            Export::Json => ("orphanmap-report.json", "application/json"),
            Export::Patch => ("orphanmap.patch", "text/x-diff"),
        };
        if self == Export::Png {
            let failure =
                "The PNG could not be drawn. If this page has a Content-Security-Policy, it needs `img-src blob:`.";
            content = JsFuture::from(runtime.rasterize(&content)).await.map_err(|_| failure)?.unchecked_into();
        }
        runtime.save_file(&content, name, media_type);
        Ok(())
    }
}
