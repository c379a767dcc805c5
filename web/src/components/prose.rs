//! Sentences, addresses and links.

use orphanmap_core::Prose;
use orphanmap_core::report::is_web_page;
use orphanmap_layout::columns::keep_start;
use yew::prelude::*;

const LONG: usize = 32;

/// A sentence with its code set apart.
pub fn sentence(text: &Prose) -> Html {
    text.spans()
        .map(|(part, is_code)| if is_code { html!(<code>{ breakable(part) }</code>) } else { part.into() })
        .collect()
}

/// An address that is too long for a line breaks after a dot.
pub fn breakable(address: &str) -> Html {
    if address.len() < LONG {
        return address.into();
    }
    address.split_inclusive('.').map(|part| html!(<>{ part }<wbr /></>)).collect()
}

pub fn paragraph(text: impl Into<Prose>) -> Html {
    html!(<p>{ sentence(&text.into()) }</p>)
}

pub fn aside(text: impl Into<Prose>) -> Html {
    html!(<p class="muted">{ sentence(&text.into()) }</p>)
}

pub fn items(texts: &[Prose]) -> Html {
    texts.iter().map(|text| html!(<li>{ sentence(text) }</li>)).collect()
}

/// On one line. If it is too long, its start goes.
pub fn address(text: &str) -> Html {
    html!(<span class="address" title={text.to_owned()}><bdi dir="ltr">{ text }</bdi></span>)
}

pub fn source(url: &str) -> Html {
    let parts: Vec<&str> = url.trim_end_matches('/').split('/').skip(2).collect();
    let name = match parts.as_slice() {
        [site, _, .., folder, page] => format!("{site}/…/{folder}/{}", page.split('.').next().unwrap_or(page)),
        _ => parts.join("/"),
    };
    html! {
        <p class="source">
            { "Source: " }
            if is_web_page(url) {
                <a href={url.to_owned()} target="_blank" rel="noopener noreferrer">{ keep_start(&name, 72) }</a>
            } else {
                { url }
            }
        </p>
    }
}
