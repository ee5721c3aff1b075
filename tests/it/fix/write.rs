//! What `--write` keeps of a file, and which files it leaves.

use std::os::unix::fs::{MetadataExt as _, PermissionsExt as _, chown, symlink};
use std::os::unix::process::ExitStatusExt as _;

use super::*;

#[test]
fn write_follows_links_and_keeps_permissions() {
    let folder = Folder::new();
    let (real, link) = (
        folder.write("real/web.yaml", rollout(QUOTED)),
        folder.path("link.yaml"),
    );
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    let line = format!("fix --write -f {link} -f {real} {QUIET}");
    mwrs(&line).exits(0).prints("Fixed 1 finding in 1 file.");
    assert_eq!(content(&real), rollout(UNQUOTED));
    assert!(fs::symlink_metadata(&link).unwrap().is_symlink());
    assert_eq!(
        fs::metadata(&real).unwrap().permissions().mode() & 0o777,
        0o640
    );
    assert_eq!(fs::read_dir(folder.path("real")).unwrap().count(), 1);
    mwrs(&line).exits(0).prints("There is nothing to fix.");
}

#[test]
fn read_only_ignored_and_encrypted_files_are_left() {
    let folder = Folder::new();
    let git = |args: &[&str]| {
        let mut git = Command::new("git");
        assert!(
            git.current_dir(folder.path(""))
                .args(args)
                .status()
                .unwrap()
                .success()
        );
    };
    git(&["init", "-q"]);
    folder.write(".gitignore", "out/\n");
    let text = rollout(QUOTED);
    let sops = text.clone() + "sops: {mac: 'ENC[AES256_GCM,data:bWFj,type:str]', version: 3.9.0}\n";
    let locked = folder.write("locked.yaml", &text);
    fs::set_permissions(&locked, fs::Permissions::from_mode(0o444)).unwrap();
    for (file, why) in [
        (locked, "is read-only"),
        (folder.write("out/deep/[a].yaml", &text), "git ignores"),
        (folder.write("sealed.yaml", &sops), "with sops"),
    ] {
        let old = content(&file);
        let preview = mwrs(&format!("fix -f {file} {QUIET}")).exits(0).warns(why);
        assert_eq!(preview.stdout, "");
        let run = mwrs(&format!("fix --write -f {file} {QUIET}")).exits(0);
        run.prints(why).prints("maxConcurrency to 2.");
        assert_eq!(content(&file), old);
    }
    assert_eq!(fixed(&sops), sops);

    let tracked = folder.write("out/tracked.yaml", &text);
    git(&["add", "-f", "out/tracked.yaml"]);
    mwrs(&format!("fix --write -f {tracked} {QUIET}")).exits(0);
    assert_eq!(content(&tracked), rollout(UNQUOTED));

    let unknown = folder.write("web.yaml", &text);
    folder.write(".git/config", "[broken");
    mwrs(&format!("fix --write -f {unknown} {QUIET}")).prints("git refuses");
    assert_eq!(content(&unknown), text);
}

#[test]
fn write_leaves_a_file_with_hard_links() {
    let folder = Folder::new();
    let file = folder.write("web.yaml", rollout(QUOTED));
    fs::hard_link(&file, folder.path("link.yaml")).unwrap();
    let run = mwrs(&format!("fix --write -f {file} {QUIET}")).exits(0);
    run.prints("has hard links").prints("maxConcurrency to 2.");
    assert_eq!(content(&file), rollout(QUOTED));
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

/// In the kernel's format: the owner and this user may write, and the others may read.
#[cfg(target_os = "linux")]
fn acl(user: u32) -> Vec<u8> {
    let entries = [
        (1, 6, !0),
        (2, 6, user),
        (4, 4, !0),
        (16, 6, !0),
        (32, 4, !0),
    ];
    let words = (entries.into_iter()).flat_map(|(tag, rights, id)| [tag | (rights << 16), id]);
    [2].into_iter()
        .chain(words)
        .flat_map(u32::to_le_bytes)
        .collect()
}

#[test]
#[cfg(target_os = "linux")]
fn write_keeps_the_owner_the_acl_and_the_attributes() {
    const NAMES: [&str; 2] = ["system.posix_acl_access", "user.origin"];
    for values in [vec![acl(4321), b"shop".to_vec()], Vec::new()] {
        let folder = Folder::new();
        let file = folder.write("web.yaml", rollout(QUOTED));
        for (name, value) in NAMES.iter().zip(values) {
            xattr::set(&file, name, &value).unwrap();
        }
        // A new file would inherit this one.
        xattr::set(folder.path(""), "system.posix_acl_default", &acl(99)).unwrap();
        // Only root can give the file away.
        chown(&file, Some(1234), Some(5678)).ok();
        let identity = || {
            let it = fs::metadata(&file).unwrap();
            let attributes = NAMES.map(|name| xattr::get(&file, name).unwrap());
            (it.uid(), it.gid(), it.mode(), attributes)
        };
        let before = identity();
        mwrs(&format!("fix --write -f {file} {QUIET}")).exits(0);
        assert_eq!((content(&file), identity()), (rollout(UNQUOTED), before));
    }
}

#[test]
fn ctrl_c_leaves_no_temporary_file() {
    const FILES: usize = 300;
    let folder = Folder::new();
    let named = |strategy, number| rollout(strategy).replace("web", &format!("web-{number}"));
    let files = (0..FILES).map(|it| folder.write(&format!("{it}.yaml"), named(QUOTED, it)));
    let files = Vec::from_iter(files);
    let entries = || fs::read_dir(folder.path("")).unwrap().count();
    // The shell is started first, so that the signal follows the first temporary file at once.
    let mut shell = Command::new("sh");
    shell.args(["-c", "read id && kill -INT $id"]);
    let mut shell = shell.stdin(Stdio::piped()).spawn().unwrap();
    let mut fix = command(&format!("fix --write -f {} {QUIET}", folder.path("")));
    let mut fix = fix.stdout(Stdio::null()).spawn().unwrap();
    while fix.try_wait().unwrap().is_none() {
        if entries() > FILES {
            let id = format!("{}\n", fix.id());
            std::io::Write::write_all(shell.stdin.as_mut().unwrap(), id.as_bytes()).unwrap();
            break;
        }
    }
    shell.wait().unwrap();
    let status = fix.wait().unwrap();
    assert!(status.signal() == Some(2) || status.success(), "{status}");
    assert_eq!(entries(), FILES);
    let all_are = |strategy| (0..FILES).all(|it| content(&files[it]) == named(strategy, it));
    assert!(all_are(QUOTED) || all_are(UNQUOTED));
}
