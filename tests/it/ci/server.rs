//! An HTTP server on loopback, for the real curl to talk to.

use std::io::{BufRead as _, BufReader, Read as _, Write as _};
use std::net::TcpListener;

pub struct Request {
    pub method: String,
    pub path: String,
    pub headers: String,
    pub body: Vec<u8>,
}

/// Returns its address. `answer` gives a status and a body.
pub fn serve(answer: impl Fn(Request) -> (u16, Vec<u8>) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let (mut reader, mut headers) = (BufReader::new(&stream), String::new());
            while reader.read_line(&mut headers).unwrap() > 2 {}
            let mut lines = headers.lines();
            let length = lines.find_map(|it| it.strip_prefix("Content-Length: "));
            let mut body = vec![0; length.map_or(0, |it| it.parse().unwrap())];
            reader.read_exact(&mut body).unwrap();
            let mut words = headers.split(' ').map(str::to_owned);
            let (method, path) = (words.next().unwrap(), words.next().unwrap());
            let (status, body) = answer(Request {
                method,
                path,
                headers,
                body,
            });
            let length = body.len();
            let top = format!(
                "HTTP/1.1 {status} -\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n"
            );
            stream.write_all(&[top.as_bytes(), &body].concat()).ok();
        }
    });
    address
}
