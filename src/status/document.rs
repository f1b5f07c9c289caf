//! The page's source files, joined into one document, and the policy that lets only those run.

use base64::prelude::{BASE64_STANDARD, Engine};
use once_cell::sync::Lazy;
use sha2::{Digest, Sha256};

const STYLE: &str =
    concat!(include_str!("page/theme.css"), include_str!("page/queues.css"), include_str!("page/panels.css"));

/// They become one module, so no two may declare the same name, and each `import` must be a single line.
/// Only the last does anything when it loads.
const MODULES: &[&str] = &[
    include_str!("page/dom.js"),
    include_str!("page/state.js"),
    include_str!("page/format.js"),
    include_str!("page/words.js"),
    include_str!("page/parts.js"),
    include_str!("page/glossary.js"),
    include_str!("page/obstacles.js"),
    include_str!("page/claims.js"),
    include_str!("page/tasks.js"),
    include_str!("page/usage.js"),
    include_str!("page/table.js"),
    include_str!("page/nodes.js"),
    include_str!("page/scheduler.js"),
    include_str!("page/overview.js"),
    include_str!("page/detail.js"),
    include_str!("page/charts.js"),
    include_str!("page/request.js"),
    include_str!("page/draw.js"),
    include_str!("page/main.js"),
];

pub struct Document {
    pub html: String,
    /// Lets the page run its own script and style, and fetch from where it came from. Nothing else.
    pub policy: String,
}

pub static DOCUMENT: Lazy<Document> = Lazy::new(|| {
    let lines = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    let script = lines.collect::<Vec<_>>().join("\n");
    let [script_hash, style_hash] = [&script, STYLE].map(|source| BASE64_STANDARD.encode(Sha256::digest(source)));
    Document {
        html: include_str!("page/page.html")
            .replace("</style>", &format!("{STYLE}</style>"))
            .replace("</script>", &format!("{script}</script>")),
        policy: format!(
            "default-src 'none'; script-src 'sha256-{script_hash}'; style-src 'sha256-{style_hash}'; \
             connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'; \
             require-trusted-types-for 'script'"
        ),
    }
});
