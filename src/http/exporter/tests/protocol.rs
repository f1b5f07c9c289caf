use super::*;

#[test]
fn the_site_sees_the_request_and_the_connection_is_kept() {
    let (exporter, _) = serve(loopback());
    let request = "GET /a?b=c HTTP/1.1\r\nACCEPT: x\r\naccept: y\r\nAccept-Encoding: gzip\r\n\r\n";
    let mut client = Client::sending(&exporter, request);
    let (head, body) = client.reply();
    assert!(head.starts_with("HTTP/1.1 200 OK\r\n") && head.contains("\r\nContent-Type: text/test\r\n"), "{head}");
    assert_eq!(body, b"GET /a?b=c [x,y] [gzip]");
    client.send("GET http://host:1/b?u=http://x/y HTTP/1.1\r\n\r\n");
    assert_eq!(client.text(), "GET /b?u=http://x/y [] []");
}

#[test]
fn head_gives_the_length_and_no_body() {
    let (exporter, _) = serve(loopback());
    let mut client = Client::sending(&exporter, "HEAD /bytes/70000 HTTP/1.1\r\n\r\nGET /next HTTP/1.1\r\n\r\n");
    assert!(client.head().contains("Content-Length: 70000\r\n"));
    assert!(client.head().starts_with("HTTP/1.1 200"));
}

#[test]
fn bodies_arrive_whole_at_every_piece_boundary() {
    let (exporter, _) = serve(loopback());
    for length in [0, 1, (256 << 10) - 1, 256 << 10, (256 << 10) + 1, 512 << 10, 9_000_001] {
        assert!(Client::getting(&exporter, &format!("/bytes/{length}")).reply().1 == pattern(length), "{length}");
    }
}

#[test]
fn the_connection_ends_when_the_request_says_so_or_has_a_body() {
    let (exporter, site) = serve(loopback());
    let endings = [
        "HTTP/1.0\r\n",
        "HTTP/1.1\r\nConnection: TE, Close\r\n",
        "HTTP/1.1\r\nContent-Length: 1125899906842624\r\n",
        "HTTP/1.1\r\nContent-Length: 0\r\nContent-Length: 26\r\n",
        "HTTP/1.1\r\nTransfer-Encoding: chunked\r\n",
    ];
    for ending in endings {
        let mut client = Client::sending(&exporter, &format!("GET / {ending}\r\nGET /smuggled HTTP/1.1\r\n\r\n"));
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
    let requests: String = (0..1000).map(|number| format!("GET /{number} HTTP/1.1\r\n\r\n")).collect();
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
    for character in "GET /slow HTTP/1.1\r\n\r\n".chars() {
        client.send(&character.to_string());
        std::thread::sleep(Duration::from_millis(1));
    }
    assert_eq!(client.text(), "GET /slow [] []");
}

#[test]
fn nothing_reaches_the_site_without_the_token() {
    let (exporter, site) = serve(Settings { token: Some("sesame".to_owned()), ..loopback() });
    let offer = |start: &str, value: &str| {
        Client::sending(&exporter, &format!("{start} HTTP/1.1\r\nAuthorization: {value}\r\n\r\n")).head()
    };
    for start in ["GET /metrics", "HEAD /", "POST /nowhere", "OPTIONS *"] {
        for value in ["", "Bearer", "sesame", "Basic sesame", "Bearer sesam", "Bearer sesamE", "Bearer sesamesesame"] {
            let head = offer(start, value);
            assert!(head.starts_with("HTTP/1.1 401") && head.contains("WWW-Authenticate: Bearer"), "{start} {value}");
        }
    }
    assert_eq!(site.calls(), 0);
    let mut client =
        Client::sending(&exporter, "GET / HTTP/1.1\r\nauthorization: bearer  sesame \r\n\r\nGET / HTTP/1.1\r\n\r\n");
    assert_eq!((client.status(), client.status()), (200, 401));
}

#[test]
fn an_unreadable_request_is_refused_and_counted() {
    let (exporter, site) = serve(loopback());
    let cases = [
        ("\x16\x03\x01 hello".to_owned(), 400),
        ("PRI * HTTP/2.0\r\n\r\n".to_owned(), 400),
        ("GET / HTTP/1.1\r\nno colon\r\n\r\n".to_owned(), 400),
        (format!("GET / HTTP/1.1\r\nX: {}", "x".repeat(40_000)), 431),
        (format!("GET / HTTP/1.1\r\n{}\r\n", "X: x\r\n".repeat(101)), 431),
        ("\r\n".repeat(10_000), 431),
    ];
    for (request, status) in &cases {
        let mut client = Client::sending(&exporter, request);
        assert_eq!(client.status(), *status);
        assert!(client.is_closed());
    }
    assert_eq!((site.calls(), site.count(ExporterFailure::BadRequest)), (0, cases.len()));
}

#[test]
fn mangled_heads_never_panic_or_pass_for_the_token() {
    use super::super::head::{Head, parse};

    let sound =
        b"GET http://h/m?q=1 HTTP/1.1\r\nAuthorization: Bearer sesame\r\nConnection: a,b\r\nAccept: */*\r\n\r\n";
    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..50_000 {
        let mut input = sound.to_vec();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..input.len());
            let replacement = [random.u8(..), sound[random.usize(..sound.len())]];
            input.splice(at..at + random.usize(..2), replacement.into_iter().skip(random.usize(..3)));
        }
        if let Head::Complete { length, .. } = parse(&input, Some("sesame")) {
            assert!(input[..length].windows(7).any(|window| window == b" sesame"), "{}", input.escape_ascii());
            accepted += 1;
        }
    }
    assert!(accepted > 1000);
}

#[test]
fn a_failing_site_gives_500_and_costs_no_worker() {
    let (exporter, site) = serve(loopback());
    for _ in 0..4 {
        for target in ["/panic", "/panic-in-body", "/broken"] {
            assert_eq!(Client::getting(&exporter, target).status(), 500);
        }
    }
    assert_eq!(site.count(ExporterFailure::Panic), 8);
    assert_eq!(Client::getting(&exporter, "/").status(), 200);
}
