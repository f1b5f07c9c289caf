//! A client's socket, with or without TLS.

use std::io::{self, Read, Write};
use std::net::Shutdown;

use mio::net::TcpStream;

/// No call blocks. `WouldBlock` asks to be called again after the socket's next event, and `Interrupted` at once.
pub trait Stream: Read + Write + Send {
    fn socket(&mut self) -> &mut TcpStream;

    /// Tells the client that nothing more will come, after what has been flushed.
    fn finish(&mut self) -> io::Result<()> {
        self.socket().shutdown(Shutdown::Write)
    }
}

impl Stream for TcpStream {
    fn socket(&mut self) -> &mut TcpStream {
        self
    }
}
