//! The one place that sends a request. It can only GET.

use std::sync::Arc;
use std::time::Duration;

use http::{Request, Response, header};
use http_body_util::{BodyExt as _, LengthLimitError, Limited};
use kube::Client;
use kube::client::Body;
use serde_json::Value;

use super::failure::Failure;
use super::login::Login;

const RETRY_PAUSES: [Duration; 3] = [
    Duration::from_millis(200),
    Duration::from_millis(600),
    Duration::from_millis(1500),
];
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(30);
const MOST_DISCOVERY_BYTES: usize = 32 << 20;

#[derive(Clone)]
pub struct Api {
    pub login: Arc<Login>,
    /// Host and port, for messages.
    pub server: String,
    pub timeout: Option<Duration>,
}

impl Api {
    /// One try at a body that has no end in sight. The timeout covers only the wait for its start.
    pub async fn open(&self, path: &str) -> Result<Body, Failure> {
        let client = self.login.client().await?;
        self.in_time(self.send(&client, path, &mut None)).await
    }

    /// Tries again after 429, 5xx and a cut connection.
    pub async fn get<T>(
        &self,
        path: &str,
        read: impl AsyncFn(Body) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let mut pauses = RETRY_PAUSES.into_iter();
        loop {
            // Outside the timeout, as a plugin may be waiting for the user.
            let client = self.login.client().await?;
            let mut retry_after = None;
            let attempt = async { read(self.send(&client, path, &mut retry_after).await?).await };
            let result = self.in_time(attempt).await;
            match (&result, pauses.next()) {
                (Err(Failure::Status(429 | 500..) | Failure::CutOff), Some(pause)) => {
                    tokio::time::sleep(retry_after.unwrap_or(pause).min(LONGEST_RETRY_AFTER)).await;
                }
                _ => return result,
            }
        }
    }

    /// For the small answers of discovery.
    pub async fn get_json(&self, path: &str) -> Result<Value, Failure> {
        self.get(path, read_json).await
    }

    async fn in_time<T>(
        &self,
        attempt: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        match self.timeout {
            Some(limit) => tokio::time::timeout(limit, attempt)
                .await
                .unwrap_or(Err(Failure::TimedOut(limit))),
            None => attempt.await,
        }
    }

    /// kube's own helpers are avoided, as they log a body that they cannot decode.
    async fn send(
        &self,
        client: &Client,
        path: &str,
        retry_after: &mut Option<Duration>,
    ) -> Result<Body, Failure> {
        let request = Request::get(path)
            .header(header::ACCEPT, "application/json")
            .header(
                header::USER_AGENT,
                concat!("mwrs/", env!("CARGO_PKG_VERSION")),
            )
            .body(Body::empty())
            .map_err(|_| Failure::Malformed("a name cannot be part of a URL".into()))?;
        let response = client.send(request).await;
        let response = response.map_err(|error| Failure::of_transport(&error))?;
        if response.status().is_success() {
            return Ok(response.into_body());
        }
        *retry_after = asked_pause(&response);
        let failure = Failure::of_status(response.status().as_u16());
        if failure == Failure::Unauthorized {
            self.login.expire().await;
        }
        Err(failure)
    }
}

fn asked_pause(response: &Response<Body>) -> Option<Duration> {
    let seconds = response.headers().get(header::RETRY_AFTER)?.to_str().ok()?;
    seconds.parse().ok().map(Duration::from_secs)
}

async fn read_json(body: Body) -> Result<Value, Failure> {
    let not_json = || Failure::Malformed("it is not the JSON of an API server".into());
    match Limited::new(body, MOST_DISCOVERY_BYTES).collect().await {
        Ok(body) => serde_json::from_slice(&body.to_bytes()).map_err(|_| not_json()),
        Err(error) if error.is::<LengthLimitError>() => Err(not_json()),
        Err(_) => Err(Failure::CutOff),
    }
}

/// Percent-encodes a path segment or a query value.
pub fn escape(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}
