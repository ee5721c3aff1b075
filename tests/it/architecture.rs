//! Imports run one way between folders, so that each can be understood without those that use it.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;
use walkdir::WalkDir;

use crate::support::root;

/// The segments of a module's or an item's path, without `crate`.
type Path = Vec<String>;
/// For each child of one folder, the other children that it imports.
type Graph = BTreeMap<String, BTreeSet<String>>;

/// Stands for a folder's own `mod.rs` among its children.
const OWN_FILE: &str = "mod";

#[derive(Default)]
struct Crate {
    /// The paths that each module names. A `pub use` only passes a name on, and is left out.
    imports: BTreeMap<Path, Vec<Path>>,
    /// Where each name that a `use` declares comes from.
    aliases: BTreeMap<Path, Path>,
    folders: BTreeSet<Path>,
}

impl Crate {
    /// Each file has its path under `src`, and its text.
    fn of(files: &[(String, String)]) -> Self {
        let mut this = Self::default();
        for (file, _) in files {
            let mut folder = module_of(file);
            this.imports.insert(folder.clone(), Vec::new());
            folder.pop();
            this.folders.insert(folder);
        }
        let comment = Regex::new("//.*").unwrap();
        let statement = Regex::new(r"(?m)^(pub(?:\(\w+\))? )?use ([^;]+);").unwrap();
        let inline = Regex::new(r"\b(?:crate|super)(?:::\w+)+").unwrap();
        for (file, text) in files.iter().filter(|(file, _)| !file.ends_with("tests.rs")) {
            let module = module_of(file);
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let code = comment.replace_all(code, "");
            let mut imports = Vec::new();
            for found in statement.captures_iter(&code) {
                for item in flatten(&found[2]) {
                    let is_private = found.get(1).is_none();
                    imports.extend(this.declare(&module, &item).filter(|_| is_private));
                }
            }
            let rest = statement.replace_all(&code, "");
            let paths = inline.find_iter(&rest);
            imports.extend(paths.filter_map(|path| this.absolute(&module, path.as_str())));
            this.imports.insert(module, imports);
        }
        this
    }

    /// Records one item of a `use`, such as `super::a as b`, and gives the path that it names.
    fn declare(&mut self, module: &Path, item: &str) -> Option<Path> {
        let (written, alias) = item.split_once(" as ").unwrap_or((item, ""));
        let path = self.absolute(module, written.trim_end_matches("::self"))?;
        let name = if alias.is_empty() {
            path.last()?
        } else {
            alias
        };
        self.aliases.insert(child(module, name), path.clone());
        Some(path)
    }

    /// The path of another crate has no absolute form.
    fn absolute(&self, module: &Path, written: &str) -> Option<Path> {
        let first = written.split("::").next()?;
        let is_own = ["crate", "super", "self"].contains(&first)
            || self.imports.contains_key(&child(module, first));
        let mut path = module.clone();
        for segment in written.split("::") {
            match segment {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                "self" => {}
                name => path.push(name.into()),
            }
        }
        is_own.then_some(path)
    }

    /// The module that defines what the path names, through any re-exports.
    fn home(&self, path: &[String]) -> Path {
        let mut module = path.to_vec();
        while !self.imports.contains_key(&module) {
            module.pop();
        }
        let name = path.get(..=module.len());
        match name.and_then(|name| self.aliases.get(name)) {
            Some(source) if source != path => self.home(source),
            _ => module,
        }
    }

    /// An import counts in the innermost folder that holds both of its ends.
    fn graphs(&self) -> BTreeMap<Path, Graph> {
        let mut graphs: BTreeMap<Path, Graph> = BTreeMap::new();
        for (module, imports) in self.imports.iter().filter(|(module, _)| !module.is_empty()) {
            for home in imports.iter().map(|path| self.home(path)) {
                let depth = module.iter().zip(&home).take_while(|(a, b)| a == b).count();
                let name = |path: &Path| path.get(depth).cloned().unwrap_or(OWN_FILE.into());
                if *module != home {
                    let graph = graphs.entry(module[..depth].to_vec()).or_default();
                    graph.entry(name(module)).or_default().insert(name(&home));
                }
            }
        }
        graphs
    }

    /// One line for each cycle that includes a folder, such as `src/a: b, c`.
    fn cycles(&self) -> BTreeSet<String> {
        let mut cycles = BTreeSet::new();
        for (parent, graph) in self.graphs() {
            let is_folder = |name: &&String| self.folders.contains(&child(&parent, name));
            for folder in graph.keys().filter(is_folder) {
                let mut members = reachable(&graph, folder);
                members.retain(|other| reachable(&graph, other).contains(folder.as_str()));
                if !members.is_empty() {
                    let members = Vec::from_iter(members).join(", ");
                    cycles.insert(format!("src/{}: {members}", parent.join("/")));
                }
            }
        }
        cycles
    }
}

fn child(module: &Path, name: &str) -> Path {
    [module.as_slice(), &[name.to_owned()]].concat()
}

fn module_of(file: &str) -> Path {
    let segments = file.trim_end_matches(".rs").split(['/', '\\']);
    let named = segments.filter(|name| !["mod", "lib", "main"].contains(name));
    named.map(String::from).collect()
}

/// `a::{b, c::{d, e}}` as `a::b`, `a::c::d` and `a::c::e`.
fn flatten(tree: &str) -> Vec<String> {
    let (mut prefixes, mut items) = (Vec::new(), Vec::new());
    for piece in tree.split_inclusive(['{', ',', '}']) {
        let text = piece.trim_end_matches(['{', ',', '}']).trim();
        if piece.ends_with('{') {
            prefixes.push(text);
        } else if !text.is_empty() {
            items.push(prefixes.concat() + text);
        }
        if piece.ends_with('}') {
            prefixes.pop();
        }
    }
    items
}

/// What `start` imports, directly or not. That includes `start` only if it is on a cycle.
fn reachable<'g>(graph: &'g Graph, start: &'g str) -> BTreeSet<&'g str> {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(name) = pending.pop() {
        for next in graph.get(name).into_iter().flatten() {
            if seen.insert(next.as_str()) {
                pending.push(next);
            }
        }
    }
    seen
}

#[test]
fn no_import_cycle_includes_a_folder() {
    let (source, mut files) = (root().join("src"), Vec::new());
    for entry in WalkDir::new(&source) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            let name = path.strip_prefix(&source).unwrap().display().to_string();
            files.push((name, std::fs::read_to_string(path).unwrap()));
        }
    }
    let cycles = Crate::of(&files).cycles();
    assert!(cycles.is_empty(), "these import each other: {cycles:#?}");
}

#[test]
fn a_cycle_is_found_through_a_re_export_but_not_among_files_alone() {
    let cycles = |leaf: &str| {
        let files = [
            ("lib.rs", ""),
            ("top/mod.rs", "pub use a::A;"),
            ("top/a.rs", "use super::{b::B, inner::{self, Leaf}};"),
            ("top/b.rs", "use super::A;"),
            ("top/inner/mod.rs", "pub use leaf::Leaf;"),
            ("top/inner/leaf.rs", leaf),
        ];
        let files = files.map(|(name, text)| (name.into(), text.into()));
        Vec::from_iter(Crate::of(&files).cycles())
    };
    assert!(cycles("use std::fmt; // crate::top::A").is_empty());
    for leaf in ["use crate::top::A as B;", "fn leaf(_: crate::top::A) {}"] {
        assert_eq!(cycles(leaf), ["src/top: a, b, inner"]);
    }
}
