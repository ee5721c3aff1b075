//! A stand-in hub on loopback, which can misbehave in ways that a real one rarely does.

use std::io::{BufRead as _, BufReader, Read as _, Write as _};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::{Folder, Objects, Run, mwrs, text};

/// Smaller than what is asked for, so that a few objects make several pages.
const PAGE_SIZE: usize = 2;

pub enum Answer {
    Body(Value),
    Text(String),
    /// With any further header lines.
    Status(u16, &'static str),
    Cut(Value),
    Stall,
}

pub struct Request<'a> {
    pub uri: &'a str,
    pub resource: &'a str,
    pub is_continued: bool,
    /// How many requests for the same URI came before.
    pub attempt: usize,
    pub headers: &'a str,
}

impl Request<'_> {
    pub fn is_watch(&self) -> bool {
        self.uri.contains("watch=true")
    }
}

pub struct StandIn {
    pub folder: Folder,
    pub server: String,
    uris: Arc<Mutex<Vec<String>>>,
}

impl StandIn {
    /// `answer` is given each request, and the page that a sound hub would send.
    pub fn new(
        objects: Objects,
        answer: impl Fn(&Request<'_>, Value) -> Answer + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let this = Self {
            folder: Folder::new(),
            server: format!("http://{}", listener.local_addr().unwrap()),
            uris: Arc::default(),
        };
        this.log_in(&json!({}));
        let shared = Arc::new((objects, answer, this.uris.clone()));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let shared = shared.clone();
                std::thread::spawn(move || serve(stream, &shared.0, &shared.1, &shared.2));
            }
        });
        this
    }

    pub fn log_in(&self, user: &Value) {
        self.folder
            .write("kubeconfig", self.kubeconfig(user).to_string());
    }

    pub fn kubeconfig(&self, user: &Value) -> Value {
        json!({
            "current-context": "hub",
            "clusters": [{"name": "hub", "cluster": {"server": self.server}}],
            "users": [{"name": "me", "user": user}],
            "contexts": [{"name": "hub", "context": {"cluster": "hub", "user": "me", "namespace": "shop"}}],
        })
    }

    pub fn run(&self, line: &str) -> Run {
        mwrs(&format!(
            "{line} --kubeconfig {}",
            self.folder.path("kubeconfig")
        ))
    }

    pub fn uris(&self) -> Vec<String> {
        self.uris.lock().unwrap().clone()
    }
}

fn page(objects: &Objects, resource: &str, from: usize) -> Value {
    if resource == "apis" {
        return json!({"groups": objects.0.iter().map(|object| json!({"name": text(&object["apiVersion"]).split('/').next()})).collect::<Vec<_>>()});
    }
    let all: Vec<&Value> = objects
        .0
        .iter()
        .filter(|object| {
            format!("{}s", text(&object["kind"]).to_lowercase()).replace("cys", "cies") == resource
        })
        .collect();
    let token = if from + PAGE_SIZE < all.len() {
        (from + PAGE_SIZE).to_string()
    } else {
        String::new()
    };
    json!({"items": all.iter().skip(from).take(PAGE_SIZE).collect::<Vec<_>>(), "metadata": {"continue": token, "resourceVersion": "1"}})
}

fn serve(
    mut stream: TcpStream,
    objects: &Objects,
    answer: &dyn Fn(&Request<'_>, Value) -> Answer,
    uris: &Mutex<Vec<String>>,
) {
    let lines = BufReader::new(&stream)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty());
    let headers = lines.collect::<Vec<_>>().join("\n");
    let Some(uri) = headers
        .strip_prefix("GET ")
        .and_then(|rest| rest.split(' ').next())
    else {
        return;
    };
    let attempt = {
        let mut uris = uris.lock().unwrap();
        uris.push(uri.to_owned());
        uris.iter().filter(|earlier| *earlier == uri).count() - 1
    };
    let resource = uri.split('?').next().unwrap().rsplit('/').next().unwrap();
    let from = uri
        .split_once("continue=")
        .map_or(0, |(_, token)| token.parse().unwrap());
    let request = Request {
        uri,
        resource,
        is_continued: from > 0,
        attempt,
        headers: &headers,
    };
    let (status, extra, body, share) = match answer(&request, page(objects, resource, from)) {
        Answer::Body(body) => (200, "", body.to_string(), 1),
        Answer::Text(text) => (200, "", text, 1),
        Answer::Cut(body) => (200, "", body.to_string(), 2),
        Answer::Status(status, extra) => (status, extra, "{}".into(), 1),
        // Until the client gives up.
        Answer::Stall => return drop(stream.read(&mut [0])),
    };
    let head = format!(
        "HTTP/1.1 {status} X\r\n{extra}Connection: close\r\nContent-Length: {}\r\n\r\n",
        body.len()
    );
    stream
        .write_all(&[head.as_bytes(), &body.as_bytes()[..body.len() / share]].concat())
        .ok();
}
