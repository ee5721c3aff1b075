//! A git repository of a test's own, and mwrs run in it with only the programs that the test names.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use super::api_server::{has, program};
use super::{Folder, NOW, Run, command, finish, read, root};

pub struct Project {
    /// Holds `repo`, `bin` and `tmp`.
    pub folder: Folder,
}

/// The rollout of `testdata/ocm/hub.yaml`, which has version 1.4.
pub fn web(version: &str) -> String {
    read("testdata/ocm/web-1.5.yaml").replace("web:1.5", &format!("web:{version}"))
}

impl Project {
    /// `None` if a program is missing, and the test is skipped.
    pub fn with(programs: &[&str]) -> Option<Self> {
        let project = has(programs).then(|| Self {
            folder: Folder::new(),
        })?;
        for name in ["repo", "bin", "tmp"] {
            fs::create_dir(project.folder.path(name)).unwrap();
        }
        for name in programs {
            let link = project.folder.path(&format!("bin/{name}"));
            symlink(program(name).unwrap(), link).unwrap();
        }
        if programs.contains(&"git") {
            project.git("init --initial-branch main");
        }
        Some(project)
    }

    pub fn path(&self, name: &str) -> String {
        self.folder.path(&format!("repo/{name}"))
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        self.folder.write(&format!("repo/{name}"), content);
        self
    }

    pub fn link(&self, name: &str, target: &str) -> &Self {
        fs::remove_file(self.path(name)).ok();
        symlink(target, self.path(name)).unwrap();
        self
    }

    fn isolate(&self, command: &mut Command) {
        command
            .current_dir(self.path(""))
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_CEILING_DIRECTORIES", self.folder.path(""));
    }

    #[track_caller]
    pub fn git(&self, line: &str) -> &Self {
        let settings = "-c user.name=a -c user.email=a@example.com -c protocol.file.allow=always -c maintenance.auto=false";
        let mut git = Command::new(program("git").unwrap());
        git.env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap());
        self.isolate(&mut git);
        git.args(shlex::split(&format!("{settings} {line}")).unwrap());
        Run::from(git.output().unwrap()).exits(0);
        self
    }

    pub fn commit(&self) -> &Self {
        self.git("add --all").git("commit --allow-empty -m next")
    }

    /// Commits to `main`, and starts the branch of a pull request.
    pub fn branch(&self) -> &Self {
        self.commit().git("switch --create change")
    }

    /// `HUB` in the line stands for a dump of a hub.
    pub fn command(&self, line: &str) -> Command {
        let hub = root().join("testdata/ocm/hub.yaml");
        let line = line.replace("HUB", &shlex::try_quote(hub.to_str().unwrap()).unwrap());
        let mut mwrs = command(&format!("{line} --now {NOW}"));
        self.isolate(&mut mwrs);
        mwrs.env("PATH", self.folder.path("bin"));
        mwrs.env("TMPDIR", self.folder.path("tmp"));
        mwrs
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> Run {
        self.run_in("", line)
    }

    /// However it ends, it must leave nothing behind.
    #[track_caller]
    pub fn run_in(&self, folder: &str, line: &str) -> Run {
        let mut command = self.command(line);
        command.current_dir(Path::new(&self.path("")).join(folder));
        let run = finish(command, "");
        assert!(self.is_tidy(), "{run:?}");
        run
    }

    pub fn is_tidy(&self) -> bool {
        fs::read_dir(self.folder.path("tmp")).unwrap().count() == 0
    }
}
