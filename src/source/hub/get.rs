//! Gives each GET its credentials, its deadline and its retries.

use std::sync::Arc;
use std::time::Duration;

use http::{Response, header};
use http_body_util::{BodyExt as _, LengthLimitError, Limited};
use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use kube::client::Body;
use serde_json::Value;

use super::client::Client;
use super::failure::Failure;
use super::login::Login;

const RETRY_PAUSES: [Duration; 3] = [
    Duration::from_millis(200),
    Duration::from_millis(600),
    Duration::from_millis(1500),
];
/// As in kubectl.
const MOST_ASKED_RETRIES: usize = 10;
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
        self.in_time(self.send(&client, path)).await
    }

    /// Tries again after 429, 5xx and a cut connection.
    pub async fn get<T>(
        &self,
        path: &str,
        read: impl AsyncFn(Body) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let mut retries = 0;
        loop {
            // Outside the timeout, as a plugin may be waiting for the user.
            let client = self.login.client().await?;
            let attempt = async { read(self.send(&client, path).await?).await };
            let result = self.in_time(attempt).await;
            let failure = result.as_ref().err();
            match failure.and_then(|it| self.pause_after(it, retries)) {
                Some(pause) => tokio::time::sleep(pause).await,
                None => return result,
            }
            retries += 1;
        }
    }

    /// `None` to give up, which is better than to come back sooner than the server asks.
    fn pause_after(&self, failure: &Failure, retries: usize) -> Option<Duration> {
        match failure {
            Failure::Busy(_, pause) => {
                let is_bearable = self.timeout.is_none_or(|limit| *pause <= limit);
                (is_bearable && retries < MOST_ASKED_RETRIES).then_some(*pause)
            }
            Failure::Status(429 | 500..) | Failure::CutOff => RETRY_PAUSES.get(retries).copied(),
            _ => None,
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

    async fn send(&self, client: &Client, path: &str) -> Result<Body, Failure> {
        let response = client.get(path).await?;
        if response.status().is_success() {
            return Ok(response.into_body());
        }
        let failure = Failure::of_status(response.status().as_u16(), asked_pause(&response));
        if failure == Failure::Unauthorized {
            self.login.expire().await;
        }
        Err(failure)
    }
}

fn asked_pause(response: &Response<Body>) -> Option<Duration> {
    let text = response.headers().get(header::RETRY_AFTER)?.to_str().ok()?;
    if let Ok(seconds) = text.parse::<u32>() {
        return Some(Duration::from_secs(seconds.into()));
    }
    let time = DateTimeParser::new().parse_timestamp(text).ok()?;
    Timestamp::now().duration_until(time).try_into().ok()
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
