//! Gets a user's credentials once, and again when they run out.

use std::time::{Duration, Instant};

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use jiff::{SignedDuration, Timestamp};
use kube::Config;
use kube::config::{AuthInfo, ExecConfig};
use secrecy::ExposeSecret as _;
use tokio::sync::{Mutex, oneshot};

use super::client::Client;
use super::failure::Failure;
use super::plugin::{self, Credential};
use super::proxy::Proxy;

/// So that a plugin which fails, or whose token is refused, is not run for every request.
const LEAST_LIFE: Duration = Duration::from_secs(5);
/// Credentials are renewed this long before they expire.
const MARGIN: SignedDuration = SignedDuration::from_secs(10);
/// The kubelet rotates a pod's token.
const TOKEN_FILE_LIFE: SignedDuration = SignedDuration::from_secs(60);

pub struct Login {
    /// Without what `source` stands for.
    config: Config,
    proxy: Proxy,
    source: Source,
    session: Mutex<Option<Session>>,
}

enum Source {
    /// The kubeconfig has the credentials itself, or none.
    Config,
    TokenFile(String),
    Plugin(Box<ExecConfig>),
}

struct Session {
    client: Result<Client, Failure>,
    began: Instant,
    expires: Timestamp,
}

impl Session {
    fn is_over(&self) -> bool {
        self.began.elapsed() >= LEAST_LIFE && Timestamp::now().duration_until(self.expires) < MARGIN
    }
}

impl Source {
    /// In kubectl's order: a plugin is the last resort.
    fn take_from(user: &mut AuthInfo) -> Self {
        let has_own = user.token.is_some()
            || user.username.is_some()
            || user.client_key.is_some()
            || user.client_key_data.is_some();
        match (user.token_file.take(), user.exec.take()) {
            (Some(path), _) if !path.is_empty() => Self::TokenFile(path),
            (_, Some(plugin)) if !has_own => Self::Plugin(Box::new(plugin)),
            _ => Self::Config,
        }
    }
}

impl Login {
    pub fn new(mut config: Config, proxy: Proxy) -> Self {
        Self {
            source: Source::take_from(&mut config.auth_info),
            config,
            proxy,
            session: Mutex::default(),
        }
    }

    pub fn default_namespace(&self) -> &str {
        &self.config.default_namespace
    }

    pub async fn client(&self) -> Result<Client, Failure> {
        let mut session = self.session.lock().await;
        if let Some(current) = session.as_ref().filter(|current| !current.is_over()) {
            return current.client.clone();
        }
        let (client, expires) = match self.log_in().await {
            Ok((client, expires)) => (Ok(client), expires),
            Err(why) => (Err(Failure::NoLogin(why)), Timestamp::MIN),
        };
        *session = Some(Session {
            client: client.clone(),
            began: Instant::now(),
            expires,
        });
        client
    }

    /// For when the server has refused the credentials.
    pub async fn expire(&self) {
        if let Some(session) = self.session.lock().await.as_mut() {
            session.expires = Timestamp::MIN;
        }
    }

    async fn log_in(&self) -> Result<(Client, Timestamp), String> {
        let credential = match &self.source {
            Source::Config => Credential::default(),
            Source::TokenFile(path) => self.read_token(path)?,
            Source::Plugin(plugin) => run_aside(plugin.clone()).await?,
        };
        let mut config = self.config.clone();
        let user = &mut config.auth_info;
        if let Some(token) = credential.token {
            user.token = Some(token.into());
        }
        if let Some(key) = credential.client_key_data {
            let certificate = credential.client_certificate_data;
            user.client_key_data = Some(STANDARD.encode(key).into());
            user.client_certificate_data = certificate.map(|pem| STANDARD.encode(pem));
        }
        check_token(user)?;
        let client = Client::new(config, self.proxy.clone())?;
        let expires = credential.expiration_timestamp.unwrap_or(Timestamp::MAX);
        Ok((client, expires))
    }

    fn read_token(&self, path: &str) -> Result<Credential, String> {
        let token = match std::fs::read_to_string(path) {
            Ok(text) => Some(text.trim().to_owned()),
            Err(_) if self.config.auth_info.token.is_some() => None,
            Err(error) => return Err(format!("cannot read the token file {path}: {error}")),
        };
        Ok(Credential {
            token,
            expiration_timestamp: Timestamp::now().checked_add(TOKEN_FILE_LIFE).ok(),
            ..Credential::default()
        })
    }
}

/// On a thread of its own, since the runtime would wait at exit for a plugin that hangs.
async fn run_aside(plugin: Box<ExecConfig>) -> Result<Credential, String> {
    let (sender, receiver) = oneshot::channel();
    std::thread::Builder::new()
        .spawn(move || sender.send(plugin::run(&plugin)).ok())
        .ok();
    let answer = receiver.await;
    answer.unwrap_or_else(|_| Err("the credential plugin cannot be run".into()))
}

/// kube panics on a token that cannot stand in a header.
fn check_token(user: &AuthInfo) -> Result<(), String> {
    let token = user.token.as_ref().map_or("", |it| it.expose_secret());
    match http::HeaderValue::from_str(token) {
        Ok(_) => Ok(()),
        Err(_) => Err("the token has a line break or another control character".into()),
    }
}
