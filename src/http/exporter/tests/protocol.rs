use super::*;

#[test]
fn the_site_sees_the_request_and_the_connection_is_kept() {
    let (exporter, _) = serve(loopback());
    let request = "GET /a?b=c HTTP/1.1\r\nHost: localhost\r\nACCEPT: x\r\naccept: y\r\nAccept-Encoding: gzip\r\n\r\n";
    let mut client = Client::sending(&exporter, request);
    let (head, body) = client.reply();
    assert!(head.starts_with("HTTP/1.1 200 OK\r\n") && head.contains("\r\nContent-Type: text/test\r\n"), "{head}");
    assert_eq!(body, b"GET /a?b=c [x,y] [gzip]");
    client.send("GET http://localhost:1/b?u=http://x/y HTTP/1.1\r\nHost: localhost\r\n\r\n");
    assert_eq!(client.text(), "GET /b?u=http://x/y [] []");
    client.send("GET http://localhost?x=/metrics HTTP/1.1\r\nHost: a\r\n\r\n");
    assert_eq!(client.text(), "GET /?x=/metrics [] []");
}

#[test]
fn head_gives_the_length_and_no_body() {
    let (exporter, _) = serve(loopback());
    let mut client = Client::sending(
        &exporter,
        "HEAD /bytes/70000 HTTP/1.1\r\nHost: localhost\r\n\r\nGET /next HTTP/1.1\r\nHost: localhost\r\n\r\n",
    );
    assert!(client.head().contains("Content-Length: 70000\r\n"));
    assert!(client.head().starts_with("HTTP/1.1 200"));
}

#[test]
fn bodies_arrive_whole_in_each_framing_and_the_connection_goes_on() {
    let (exporter, _) = serve(loopback());
    let window = super::super::relay::WINDOW_BYTES;
    for version in ["1.0", "1.1"] {
        let mut client = Client::sending(&exporter, "");
        for length in [0, 1, 64 << 10, window - 1, window, window + 1, 2 * window, 3_000_001] {
            client.send(&format!(
                "GET /bytes/{length} HTTP/{version}\r\nHost: localhost\r\nConnection: keep-alive\r\n\r\n"
            ));
            let (head, body) = client.reply();
            assert!(body == pattern(length), "{version} {length}");
            assert_eq!(head.contains("Content-Length"), version == "1.0" || length <= window, "{version} {length}");
        }
    }
}

#[test]
fn the_probe_of_liveness_needs_no_worker() {
    let (exporter, site) = serve(loopback());
    let _gate = site.gate.write();
    let _stuck: Vec<_> = (0..10).map(|number| Client::getting(&exporter, &format!("/{number}"))).collect();
    wait_until(|| site.calls() == super::super::workers::COUNT);
    assert_eq!(Client::getting(&exporter, "/healthz").text(), "ok\n");
}

#[test]
fn the_connection_ends_when_the_request_says_so_or_has_a_body() {
    let (exporter, site) = serve(loopback());
    let endings = [
        "HTTP/1.0\r\n",
        "HTTP/1.1\r\nHost: localhost\r\nConnection: TE, Close\r\n",
        "HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1125899906842624\r\n",
        "HTTP/1.1\r\nHost: localhost\r\nContent-Length: 26\r\nContent-Length: 26\r\n",
        "HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n",
    ];
    for ending in endings {
        let mut client =
            Client::sending(&exporter, &format!("GET / {ending}\r\nGET /smuggled HTTP/1.1\r\nHost: localhost\r\n\r\n"));
        assert!(client.reply().0.contains("Connection: close\r\n"), "{ending}");
        assert!(client.is_closed(), "{ending}");
    }
    assert_eq!(site.calls(), endings.len());
}

#[test]
fn http_1_0_can_ask_to_keep_the_connection() {
    let (exporter, _) = serve(loopback());
    let mut client = Client::sending(&exporter, "GET / HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n");
    let (head, _) = client.reply();
    assert!(head.starts_with("HTTP/1.0 200") && head.contains("Connection: keep-alive\r\n"), "{head}");
    client.send("GET / HTTP/1.0\n\n");
    assert_eq!(client.status(), 200);
}

#[test]
fn pipelined_requests_are_answered_in_order_even_after_a_half_close() {
    let (exporter, _) = serve(loopback());
    let requests: String =
        (0..1000).map(|number| format!("GET /{number} HTTP/1.1\r\nHost: localhost\r\n\r\n")).collect();
    let mut client = Client::sending(&exporter, &requests);
    client.0.get_ref().shutdown(std::net::Shutdown::Write).unwrap();
    for number in 0..1000 {
        assert_eq!(client.text(), format!("GET /{number} [] []"));
    }
    assert!(client.is_closed());
}

#[test]
fn a_head_may_arrive_a_byte_at_a_time() {
    let (exporter, _) = serve(loopback());
    let mut client = Client::sending(&exporter, "");
    for character in "GET /slow HTTP/1.1\r\nHost: localhost\r\n\r\n".chars() {
        client.send(&character.to_string());
        std::thread::sleep(Duration::from_millis(1));
    }
    assert_eq!(client.text(), "GET /slow [] []");
}

#[test]
fn an_unreadable_request_is_refused_and_counted() {
    let (exporter, site) = serve(loopback());
    let with = |header| format!("GET / HTTP/1.1\r\nHost: localhost\r\n{header}\r\n\r\n");
    let cases = [
        ("\x16\x03\x01 hello".to_owned(), 400),
        ("PRI * HTTP/2.0\r\n\r\n".to_owned(), 400),
        ("GET / HTTP/1.1\r\nHost: localhost\r\nno colon\r\n\r\n".to_owned(), 400),
        (format!("GET / HTTP/1.1\r\nHost: localhost\r\nX: {}", "x".repeat(40_000)), 431),
        (format!("GET / HTTP/1.1\r\nHost: localhost\r\n{}\r\n", "X: x\r\n".repeat(101)), 431),
        ("\r\n".repeat(10_000), 431),
        ("GET / HTTP/1.1\r\n\r\n".to_owned(), 400),
        ("GET / HTTP/1.1\r\nHost: a b\r\n\r\n".to_owned(), 400),
        ("GET / HTTP/1.1\r\nHost: a:b\r\n\r\n".to_owned(), 400),
        (with("Host: localhost"), 400),
        (with("Content-Length: abc"), 400),
        (with("Content-Length: +1"), 400),
        (with("Content-Length:"), 400),
        (with("Content-Length: 0\r\nContent-Length: 26"), 400),
        (with("Transfer-Encoding: chunked, gzip"), 400),
    ];
    for (request, status) in &cases {
        let mut client = Client::sending(&exporter, request);
        assert_eq!(client.status(), *status);
        assert!(client.is_closed());
    }
    assert_eq!((site.calls(), site.counted(ExporterFailure::BadRequest)), (0, cases.len()));
}

#[test]
fn a_refused_head_request_gets_no_body() {
    let (exporter, _) = serve(loopback());
    for (rest, status) in [(format!("X: {}", "x".repeat(40_000)), " 431 "), ("\r\n".to_owned(), " 400 ")] {
        let mut client = Client::sending(&exporter, &format!("HEAD / HTTP/1.1\r\n{rest}"));
        assert!(client.head().contains(status) && client.is_closed());
    }
}

#[test]
fn a_failing_site_gives_500_and_costs_no_worker() {
    let (exporter, site) = serve(loopback());
    for _ in 0..4 {
        for target in ["/panic", "/panic-in-body", "/broken"] {
            assert_eq!(Client::getting(&exporter, target).status(), 500);
        }
    }
    assert_eq!(site.counted(ExporterFailure::Panic), 8);
    assert_eq!(Client::getting(&exporter, "/").status(), 200);
}
