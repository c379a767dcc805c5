//! Commands whose arguments survive any instance key.

pub const SAVE_PLAN: &str = "-out=tfplan";

fn command(start: &str, arguments: impl Iterator<Item = String>, continuation: &str) -> String {
    let arguments: Vec<String> = arguments.collect();
    let has_many_flags =
        arguments.iter().filter(|argument| argument.trim_start_matches('\'').starts_with('-')).count() > 1;
    let joint = if has_many_flags { format!(" {continuation}\n  ") } else { " ".to_owned() };
    std::iter::once(start.to_owned()).chain(arguments).collect::<Vec<_>>().join(&joint)
}

pub fn posix(start: &str, arguments: &[String]) -> String {
    let quote = |argument: &String| {
        if argument == SAVE_PLAN {
            return argument.clone();
        }
        let (flag, value) =
            argument.strip_prefix("-replace=").map_or(("", argument.as_str()), |value| ("-replace=", value));
        format!("{flag}'{}'", value.replace('\'', r"'\''"))
    };
    command(start, arguments.iter().map(quote), "\\")
}

/// For PowerShell 7.3 and later; earlier versions drop the double quotes in an argument to a program.
pub fn powershell(start: &str, arguments: &[String]) -> String {
    // PowerShell also ends a string at a typographic single quote, and splits a bare `-flag=a.b` at the dot.
    let doubled = |c: char| std::iter::repeat_n(c, if matches!(c, '\'' | '\u{2018}'..='\u{201b}') { 2 } else { 1 });
    let quote = |argument: &String| format!("'{}'", argument.chars().flat_map(doubled).collect::<String>());
    command(start, arguments.iter().map(quote), "`")
}

#[cfg(test)]
mod tests {
    const AWKWARD: &str = r#"-replace=a.b["it's ’$(x) `y` \"z\""]"#;

    #[cfg(unix)]
    #[test]
    fn a_posix_shell_gets_the_arguments_back() {
        let script = super::posix("printf '%s\\n'", &[AWKWARD.to_owned(), "b".to_owned()]);
        let output = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), format!("{AWKWARD}\nb\n"));
    }

    #[test]
    fn powershell_doubles_every_kind_of_single_quote() {
        assert_eq!(
            super::powershell("tofu apply", &[AWKWARD.to_owned()]),
            r#"tofu apply '-replace=a.b["it''s ’’$(x) `y` \"z\""]'"#
        );
    }
}
