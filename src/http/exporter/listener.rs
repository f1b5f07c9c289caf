//! The listening socket, which any thread can close.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, SocketAddr, ToSocketAddrs};

use mio::net::{TcpListener, TcpStream};
use mio::{Interest, Registry, Token};
use parking_lot::Mutex;
use socket2::{Domain, SockRef, Socket, Type};

/// Left alone, the kernel takes megabytes for a client that never reads, and keeps them after we close.
#[cfg(target_os = "linux")]
const UNSENT_BYTES: u32 = 256 * 1024;

pub struct Listener {
    socket: Mutex<Option<TcpListener>>,
    address: SocketAddr,
}

impl Listener {
    pub fn bind(address: &str, registry: &Registry, token: Token) -> io::Result<Listener> {
        let mut socket = bind_first(&resolve(address)?, address.starts_with(':'))
            .map_err(|error| io::Error::new(error.kind(), format!("cannot listen on {address}: {error}")))?;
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
            // Frees the port even while a forked child holds a copy of the descriptor.
            let _ = SockRef::from(&socket).shutdown(Shutdown::Both);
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
fn bind_first(candidates: &[SocketAddr], both_families: bool) -> io::Result<TcpListener> {
    let mut last_error = io::Error::from(ErrorKind::AddrNotAvailable);
    for &candidate in candidates {
        match listen(candidate, both_families) {
            Err(error) if error.kind() != ErrorKind::AddrInUse => last_error = error,
            bound => return bound,
        }
    }
    Err(last_error)
}

fn listen(address: SocketAddr, both_families: bool) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    socket.set_nonblocking(true)?;
    socket.set_reuse_address(true)?;
    if both_families && address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    // Accepted connections inherit it. Where it is refused, the system's default stays.
    #[cfg(target_os = "linux")]
    let _ = socket.set_tcp_notsent_lowat(UNSENT_BYTES);
    socket.bind(&address.into())?;
    // A client that finds the backlog full tries again only after a second.
    socket.listen(libc::SOMAXCONN)?;
    Ok(TcpListener::from_std(socket.into()))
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
