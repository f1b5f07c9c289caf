use std::io::ErrorKind;

use super::*;

fn refusal(settings: Settings) -> std::io::Error {
    Exporter::start(settings, TestSite::new(0)).err().expect("it started")
}

#[test]
fn a_host_can_be_a_name_or_either_kind_of_address() {
    for address in ["127.0.0.1:0", "localhost:0", "[::1]:0"] {
        let settings = Settings { address: address.to_owned(), ..loopback() };
        if std::net::TcpListener::bind(address).is_err() {
            assert!(refusal(settings).to_string().contains(address), "this machine lacks {address}");
            continue;
        }
        let (exporter, _) = serve(settings);
        assert!(exporter.address().ip().is_loopback());
        assert_eq!(Client::getting(&exporter, "/").status(), 200);
    }
}

#[test]
fn bad_settings_are_refused_with_their_cause() {
    let address = |text: &str| (Settings { address: text.to_owned(), ..loopback() }, "HOST:PORT");
    let token = |text: &str| (Settings { token: Some(text.to_owned()), ..loopback() }, "token");
    let hosts = |text: &str| (Settings { allowed_hosts: Some(text.to_owned()), ..loopback() }, "allowed host");
    let cases = [
        hosts(" , "),
        hosts("a,b:9464"),
        hosts("*.example"),
        hosts("http://a"),
        hosts("a b"),
        (Settings { tls_key_file: Some("key".to_owned()), ..loopback() }, "both"),
        (Settings { tls_client_ca_file: Some("ca".to_owned()), ..loopback() }, "need TLS"),
        address(""),
        address("9464"),
        address("127.0.0.1"),
        address("127.0.0.1:65536"),
        address(":http"),
        token(""),
        token("secret\n"),
        token(&"x".repeat(9000)),
        (Settings { max_connections: 0, ..loopback() }, "connection"),
        (Settings { timeout: Duration::ZERO, ..loopback() }, "timeout"),
    ];
    for (settings, cause) in cases {
        let error = refusal(settings);
        assert!(error.kind() == ErrorKind::InvalidInput && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn an_endless_timeout_is_legal() {
    let (exporter, _) = serve(Settings { timeout: Duration::MAX, ..loopback() });
    assert_eq!(Client::getting(&exporter, "/").status(), 200);
}

#[test]
fn stopping_frees_the_port_the_clients_and_the_threads() {
    let (exporter, site) = serve(loopback());
    let same_port = || Settings { address: exporter.address().to_string(), ..loopback() };
    assert_eq!(refusal(same_port()).kind(), ErrorKind::AddrInUse);
    let mut client = Client::getting(&exporter, "/");
    client.reply();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                exporter.stop();
                assert_eq!(Arc::strong_count(&exporter.service), 1, "a thread is still running");
            });
        }
    });
    assert!(client.is_closed());
    serve(same_port());
    drop(exporter);
    assert_eq!(Arc::strong_count(&site), 1);
}

#[test]
fn the_log_callback_can_stop_the_exporter_itself_or_wait_for_another_thread_to() {
    let stops: [fn(Exporter); 2] = [drop, |exporter| std::thread::spawn(|| drop(exporter)).join().unwrap()];
    // The event loop logs the first, and a worker the second.
    for request in ["nonsense\r\n", "GET /panic HTTP/1.1\r\nHost: localhost\r\n\r\n"] {
        for stop in stops {
            let (exporter, site) = serve(loopback());
            let address = exporter.address().to_string();
            let mut client = Client::sending(&exporter, "");
            *site.on_log.lock() = Some(Box::new(move || stop(exporter)));
            client.send(request);
            wait_until(|| !site.log.lock().is_empty());
            serve(Settings { address, ..loopback() });
            wait_until(|| Arc::strong_count(&site) == 1);
        }
    }
}
