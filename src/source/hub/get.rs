//! The one place that sends a request. It can only GET.

use std::time::Duration;

use http::{Request, Response, header};
use http_body_util::BodyExt as _;
use kube::Client;
use kube::client::Body;

use super::failure::Failure;

const RETRY_PAUSES: [Duration; 3] = [
    Duration::from_millis(200),
    Duration::from_millis(600),
    Duration::from_millis(1500),
];
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(30);
/// A page of the largest objects that etcd holds stays under this.
const MOST_BODY_BYTES: usize = 800 << 20;

#[derive(Clone)]
pub struct Api {
    pub client: Client,
    /// Host and port, for messages.
    pub server: String,
    pub timeout: Option<Duration>,
}

impl Api {
    /// kube's own helpers are avoided, as they log a body that they cannot decode.
    pub async fn send(&self, path: &str) -> Result<Response<Body>, Failure> {
        let request = Request::get(path)
            .header(header::ACCEPT, "application/json")
            .header(
                header::USER_AGENT,
                concat!("mwrs/", env!("CARGO_PKG_VERSION")),
            )
            .body(Body::empty())
            .map_err(|_| Failure::Malformed("a name cannot be part of a URL".into()))?;
        let response = self.client.send(request).await;
        response.map_err(|error| Failure::of_transport(&error))
    }

    /// Tries again after 429, 5xx and a cut connection.
    pub async fn get(&self, path: &str) -> Result<Vec<u8>, Failure> {
        let mut pauses = RETRY_PAUSES.into_iter();
        loop {
            let mut retry_after = None;
            let attempt = self.attempt(path, &mut retry_after);
            let result = match self.timeout {
                Some(limit) => tokio::time::timeout(limit, attempt)
                    .await
                    .unwrap_or(Err(Failure::TimedOut(limit))),
                None => attempt.await,
            };
            match (&result, pauses.next()) {
                (Err(Failure::Status(429 | 500..) | Failure::CutOff), Some(pause)) => {
                    tokio::time::sleep(retry_after.unwrap_or(pause).min(LONGEST_RETRY_AFTER)).await;
                }
                _ => return result,
            }
        }
    }

    async fn attempt(
        &self,
        path: &str,
        retry_after: &mut Option<Duration>,
    ) -> Result<Vec<u8>, Failure> {
        let response = self.send(path).await?;
        if !response.status().is_success() {
            let seconds = response
                .headers()
                .get(header::RETRY_AFTER)
                .and_then(|v| v.to_str().ok()?.parse().ok());
            *retry_after = seconds.map(Duration::from_secs);
            return Err(Failure::of_status(response.status().as_u16()));
        }
        let (mut body, mut bytes) = (response.into_body(), Vec::new());
        while let Some(frame) = body.frame().await {
            bytes.extend_from_slice(
                frame
                    .map_err(|_| Failure::CutOff)?
                    .data_ref()
                    .map_or(&[], |data| data),
            );
            if bytes.len() > MOST_BODY_BYTES {
                return Err(Failure::Malformed(
                    "one page is larger than any real one".into(),
                ));
            }
        }
        Ok(bytes)
    }
}

/// Percent-encodes a path segment or a query value.
pub fn escape(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}
