//! A server on loopback that does with each request what a test tells it to.
//!
//! No test waits for its threads, so they may block for as long as a client keeps them waiting.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

pub enum Action {
    /// Hand it to the server behind, and its reply back.
    Pass,
    /// Hand it on, and hang up once that has answered.
    LoseReply,
    HangUp,
    /// Neither hand it on nor answer, until the client gives up.
    Hold,
    /// Answer with this status, further headers and body.
    Reply(&'static str, String, Vec<u8>),
}

type Rule = Box<dyn FnMut(&str) -> Action + Send>;

struct State {
    rule: Rule,
    /// The heads of the requests that have come since the rule was set.
    heads: Vec<String>,
}

pub struct Proxy {
    port: u16,
    state: Arc<Mutex<State>>,
}

impl Proxy {
    /// Starts a proxy that passes every request to the port `behind`, until a rule is set.
    pub fn before(behind: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let state = State { rule: Box::new(|_| Action::Pass), heads: Vec::new() };
        let proxy =
            Self { port: listener.local_addr().unwrap().port(), state: Arc::new(state.into()) };
        let state = proxy.state.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let state = state.clone();
                thread::spawn(move || serve(client, behind, &state));
            }
        });
        proxy
    }

    /// Starts a proxy with no server behind it, for a rule that passes nothing on.
    pub fn alone(rule: impl FnMut(&str) -> Action + Send + 'static) -> Self {
        let proxy = Self::before(0);
        proxy.set(rule);
        proxy
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// Sets the rule, which is given each request's head. The head of an insert names its table.
    pub fn set(&self, rule: impl FnMut(&str) -> Action + Send + 'static) {
        *self.state.lock().unwrap() = State { rule: Box::new(rule), heads: Vec::new() };
    }

    /// How many requests under the present rule had `text` in their heads.
    pub fn seen(&self, text: &str) -> usize {
        self.state.lock().unwrap().heads.iter().filter(|head| head.contains(text)).count()
    }
}

fn serve(mut client: TcpStream, behind: u16, state: &Mutex<State>) -> io::Result<()> {
    let mut reader = BufReader::new(client.try_clone()?);
    let lines = (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let head = String::from_iter(lines.map(|line| line + "\r\n"));
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    let action = {
        let mut state = state.lock().unwrap();
        state.heads.push(head.clone());
        (state.rule)(&head)
    };
    let reply = match &action {
        Action::Pass | Action::LoseReply => {
            let mut server = operf_test_support::connect(behind)?;
            server.write_all(&[head.as_bytes(), b"Connection: close\r\n\r\n", &body].concat())?;
            let mut reply = Vec::new();
            server.read_to_end(&mut reply).map(|_| reply)?
        }
        Action::Reply(status, headers, body) => {
            let length = body.len();
            let head = format!(
                "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {length}\r\n{headers}\r\n"
            );
            [head.as_bytes(), body].concat()
        }
        Action::Hold => return reader.read(&mut [0]).map(drop),
        Action::HangUp => return Ok(()),
    };
    if matches!(action, Action::LoseReply) { Ok(()) } else { client.write_all(&reply) }
}
