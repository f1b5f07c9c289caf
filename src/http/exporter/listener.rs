//! The listening socket, which any thread can close.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};

use mio::net::{TcpListener, TcpStream};
use mio::{Interest, Registry, Token};
use parking_lot::Mutex;

use crate::base::os;

/// Left alone, the kernel takes megabytes for a client that never reads, and keeps them after we close.
const UNSENT_BYTES: i32 = 256 * 1024;

pub struct Listener {
    socket: Mutex<Option<TcpListener>>,
    address: SocketAddr,
}

impl Listener {
    pub fn bind(address: &str, registry: &Registry, token: Token) -> io::Result<Listener> {
        let mut socket = bind_first(&resolve(address)?)
            .map_err(|error| io::Error::new(error.kind(), format!("cannot listen on {address}: {error}")))?;
        os::widen_backlog(&socket);
        os::cap_unsent_bytes(&socket, UNSENT_BYTES);
        registry.register(&mut socket, token, Interest::READABLE)?;
        Ok(Listener { address: socket.local_addr()?, socket: Mutex::new(Some(socket)) })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The next client, or `None` when none is waiting or the listener is closed.
    pub fn accept(&self) -> io::Result<Option<(TcpStream, SocketAddr)>> {
        match self.socket.lock().as_ref().map(TcpListener::accept) {
            Some(Err(error)) if error.kind() == ErrorKind::WouldBlock => Ok(None),
            accepted => accepted.transpose(),
        }
    }

    pub fn close(&self) {
        let mut socket = self.socket.lock();
        if let Some(socket) = socket.take() {
            os::stop_listening(&socket);
        }
    }
}

/// The addresses to try, best first.
fn resolve(address: &str) -> io::Result<Vec<SocketAddr>> {
    if let Some(Ok(port)) = address.strip_prefix(':').map(str::parse) {
        return Ok(vec![(Ipv6Addr::UNSPECIFIED, port).into(), (Ipv4Addr::UNSPECIFIED, port).into()]);
    }
    let found = address.to_socket_addrs().map_err(|error| {
        let forms = "HOST:PORT, [IPV6]:PORT or :PORT";
        io::Error::new(ErrorKind::InvalidInput, format!("the address {address:?} is not {forms}: {error}"))
    })?;
    let mut found: Vec<_> = found.collect();
    found.sort_by_key(SocketAddr::is_ipv6);
    Ok(found)
}

/// Passes over an address that this machine lacks, but not one in use: two servers must not split a name.
fn bind_first(candidates: &[SocketAddr]) -> io::Result<TcpListener> {
    let mut last_error = io::Error::from(ErrorKind::AddrNotAvailable);
    for &candidate in candidates {
        match TcpListener::bind(candidate) {
            Err(error) if error.kind() != ErrorKind::AddrInUse => last_error = error,
            bound => return bound,
        }
    }
    Err(last_error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_host_means_every_interface() {
        let found: Vec<_> = resolve(":9464").unwrap().iter().map(ToString::to_string).collect();
        assert_eq!(found, ["[::]:9464", "0.0.0.0:9464"]);
    }
}
