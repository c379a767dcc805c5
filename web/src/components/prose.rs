//! Sentences, addresses and links.

use orphanmap_core::report::is_web_page;
use orphanmap_layout::prose::spans;
use yew::prelude::*;

/// A sentence with its code set apart.
pub fn sentence(text: &str) -> Html {
    spans(text).map(|(part, is_code)| if is_code { html!(<code>{ part }</code>) } else { part.into() }).collect()
}

pub fn paragraph(text: impl AsRef<str>) -> Html {
    html!(<p>{ sentence(text.as_ref()) }</p>)
}

pub fn aside(text: impl AsRef<str>) -> Html {
    html!(<p class="muted">{ sentence(text.as_ref()) }</p>)
}

pub fn items(texts: &[String]) -> Html {
    texts.iter().map(|text| html!(<li>{ sentence(text) }</li>)).collect()
}

/// On one line. If it is too long, its start goes.
pub fn address(text: &str) -> Html {
    html!(<span class="address" title={text.to_owned()}><bdi dir="ltr">{ text }</bdi></span>)
}

pub fn source(url: &str) -> Html {
    let site = url.split('/').nth(2).unwrap_or_default();
    let page = url.trim_end_matches('/').rsplit('/').next().filter(|page| *page != site).unwrap_or_default();
    html! {
        <p class="source">
            { "Source: " }
            if is_web_page(url) {
                <a href={url.to_owned()} target="_blank" rel="noopener noreferrer">{ format!("{site} {page}") }</a>
            } else {
                { url }
            }
        </p>
    }
}
