//! A client's encrypted stream.

mod credentials;

use std::io::{self, ErrorKind, Read, Write};
use std::net::Shutdown;

use mio::net::TcpStream;
use rustls::ServerConnection;

pub use self::credentials::{Credentials, watch_files};
use super::stream::Stream;

const NOT_HTTPS: &[u8] = b"HTTP/1.0 400 Bad Request\r\nContent-Length: 23\r\n\r\nthis port takes HTTPS.\n";

fn cause_of(error: &rustls::Error) -> String {
    match error {
        // A client keeps back a certificate whose kind of key the server did not offer to check.
        rustls::Error::NoCertificatesPresented => {
            "it showed no certificate: it has none, or its key is not RSA, P-256, P-384 or Ed25519".to_owned()
        }
        other => format!("TLS failed: {other}"),
    }
}

/// Has no `write_vectored` of its own, since the socket's may raise SIGPIPE.
struct Socket(TcpStream);

impl Write for Socket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Shakes hands in the course of the first reads. `InvalidData` means that the client broke the protocol.
pub struct TlsStream {
    socket: Socket,
    session: ServerConnection,
    has_read: bool,
}

impl TlsStream {
    pub fn new(socket: TcpStream, credentials: &Credentials) -> io::Result<TlsStream> {
        let session = ServerConnection::new(credentials.current()).map_err(io::Error::other)?;
        Ok(TlsStream { socket: Socket(socket), session, has_read: false })
    }

    /// A client that speaks plain HTTP could not read an alert, so it is told in its own words.
    fn refuse_plain_http(&mut self) -> io::Result<()> {
        let mut first = [0];
        self.socket.0.peek(&mut first)?;
        self.has_read = true;
        if first[0].is_ascii_uppercase() {
            self.socket.write_all(NOT_HTTPS)?;
            return Err(io::Error::new(ErrorKind::InvalidData, "it spoke plain HTTP, and this port takes HTTPS"));
        }
        Ok(())
    }
}

impl Read for TlsStream {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if !self.has_read {
            self.refuse_plain_http()?;
        }
        self.flush()?;
        match self.session.reader().read(into) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            read => return read,
        }
        self.session.read_tls(&mut self.socket.0)?;
        if let Err(error) = self.session.process_new_packets() {
            // The alert tells the client why, if the socket has room for it.
            let _ = self.flush();
            return Err(io::Error::new(ErrorKind::InvalidData, cause_of(&error)));
        }
        Err(ErrorKind::Interrupted.into())
    }
}

impl Write for TlsStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.flush()?;
        self.session.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        while self.session.wants_write() {
            self.session.write_tls(&mut self.socket)?;
        }
        Ok(())
    }
}

impl Stream for TlsStream {
    fn socket(&mut self) -> &mut TcpStream {
        &mut self.socket.0
    }

    fn finish(&mut self) -> io::Result<()> {
        self.session.send_close_notify();
        self.flush()?;
        self.socket.0.shutdown(Shutdown::Write)
    }
}
