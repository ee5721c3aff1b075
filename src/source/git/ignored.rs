//! Whether git ignores a file.

use std::ffi::OsString;
use std::path::Path;

use super::Git;

/// `None` if git refuses to read the repository. Without git, nothing is ignored.
pub fn is_ignored(real: &Path) -> Option<bool> {
    let real = dunce::simplified(real);
    if !real.ancestors().any(|it| it.join(".git").exists()) {
        return Some(false);
    }
    // Unlike `check-ignore`, this fails only when it has no answer.
    let args = [
        "--literal-pathspecs",
        "ls-files",
        "--others",
        "--ignored",
        "--exclude-standard",
        "--",
    ];
    let mut args = Vec::from(args.map(OsString::from));
    args.push(real.file_name()?.into());
    match Git::at(real.parent()?).run(&args) {
        Ok(answer) => answer.ok().map(|listing| !listing.is_empty()),
        Err(_) => Some(false),
    }
}
