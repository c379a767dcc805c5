//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use orphanmap_core::{Confidence, Denial};

const EXAMPLES: &str = "\
Examples:
  terraform plan -out=tfplan && terraform show -json tfplan > plan.json
  orphanmap check plan.json
  orphanmap check network.json app.json --format markdown > comment.md
  orphanmap check plan.json --what-if 'module.edge.aws_route_table.private[\"a\"]'
  orphanmap check plan.json --diffs --baseline approved.json --deny data-loss
  orphanmap check plan.json --source tfplan --format sarif > orphanmap.sarif
  terraform show -json tfplan | orphanmap check -
  orphanmap fix plan.json --source . --write
  orphanmap html plans/ -o review.html
  orphanmap rules aws_s3_bucket

Exit status:
  0  nothing found
  1  a finding at or above --fail-on, something that --deny forbids, an errored plan,
     or, with --strict, anything partial or not judged
  2  bad input or usage";

#[derive(Parser)]
#[command(name = "orphanmap", version, about, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Report where the apply fails, and what it destroys without saying so
    #[command(after_help = EXAMPLES)]
    Check(Check),
    /// Print the safe fixes as a unified diff, or apply them
    Fix(Mend),
    /// Write one interactive HTML file that holds the report, and not the plans
    Html(Html),
    /// Show a rule, or what is known about a resource type, or list the types
    Rules(Rules),
}

#[derive(Args, Default)]
pub struct Question {
    /// Plan or state JSON, a stored report, or a folder of plans; `-` is standard input
    #[arg(value_name = "PLAN", required = true)]
    pub plans: Vec<PathBuf>,
    /// The saved plan or the root module's folder; for several plans, a folder that holds theirs
    #[arg(long, value_name = "PATH")]
    pub source: Vec<PathBuf>,
    /// Treat this resource as replaced too
    #[arg(long, value_name = "ADDRESS")]
    pub what_if: Vec<String>,
    /// Your own rules and accepted findings, in TOML
    #[arg(long, value_name = "FILE")]
    pub rules: Vec<PathBuf>,
    /// Include each change's diff. Secrets are hidden, and all other values shown
    #[arg(long)]
    pub diffs: bool,
    /// Lead with what differs from this approved plan, folder of plans, or report with diffs
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub question: Question,
    /// How to write the report
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    /// The least sure finding that gives exit status 1
    #[arg(long, value_enum, value_name = "CONFIDENCE", default_value = "likely")]
    pub fail_on: Threshold,
    /// Also fail on anything partial or not judged
    #[arg(long)]
    pub strict: bool,
    /// Also fail if data is lost, or if a resource whose address matches is deleted or replaced
    #[arg(long, value_name = "data-loss|delete:GLOB")]
    pub deny: Vec<Denial>,
    /// The shell that the text's commands are written for
    #[arg(long, value_enum, default_value = if cfg!(windows) { "powershell" } else { "sh" })]
    pub shell: Shell,
    /// Write out every fix in the text, not only the recommended ones and the commands
    #[arg(long)]
    pub all_fixes: bool,
    /// Name the files in SARIF from this folder, such as the repository, and not from the root module
    #[arg(long, value_name = "FOLDER")]
    pub sarif_root: Option<PathBuf>,
    /// Where SARIF puts a finding. A pull request shows it only on a line that it changes, as the cause's is
    #[arg(long, value_enum, value_name = "PLACE", default_value = "child")]
    pub sarif_at: Anchor,
}

#[derive(Args)]
pub struct Mend {
    /// The plan's JSON; `-` is standard input
    #[arg(value_name = "PLAN")]
    pub plan: PathBuf,
    /// The root module's folder, or one around it. The diff applies there with `patch -p1`
    #[arg(long, value_name = "FOLDER")]
    pub source: PathBuf,
    /// Your own rules and accepted findings, in TOML
    #[arg(long, value_name = "FILE")]
    pub rules: Vec<PathBuf>,
    /// Change the files
    #[arg(long)]
    pub write: bool,
}

#[derive(Args)]
pub struct Html {
    #[command(flatten)]
    pub question: Question,
    /// The file to write; `-` is standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
}

#[derive(Args)]
pub struct Rules {
    /// A resource type, such as aws_s3_bucket, or a rule's id, in which `*` matches anything
    #[arg(value_name = "TYPE|ID")]
    pub type_name: Option<String>,
    /// How to write them. Without a type, `json` lists every rule, key, guard and sign
    #[arg(long, value_enum, default_value = "text")]
    pub format: RulesFormat,
    /// Your own rules, in TOML
    #[arg(long, value_name = "FILE")]
    pub rules: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Markdown,
    Svg,
    Sarif,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Anchor {
    Child,
    Cause,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum RulesFormat {
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Shell {
    Sh,
    Powershell,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Threshold {
    Certain,
    Likely,
    Possible,
    Never,
}

impl Threshold {
    pub fn confidence(self) -> Option<Confidence> {
        match self {
            Threshold::Certain => Some(Confidence::Certain),
            Threshold::Likely => Some(Confidence::Likely),
            Threshold::Possible => Some(Confidence::Possible),
            Threshold::Never => None,
        }
    }
}
