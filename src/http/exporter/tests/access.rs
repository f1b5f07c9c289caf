use base64::prelude::{BASE64_STANDARD, Engine};

use super::*;

fn basic(credentials: &str) -> String {
    format!("Basic {}", BASE64_STANDARD.encode(credentials))
}

#[test]
fn nothing_reaches_the_site_without_the_token() {
    let (exporter, site) = serve(Settings { token: Some("sesame".to_owned()), ..loopback() });
    let offer = |start: &str, value: &str| {
        Client::sending(&exporter, &format!("{start} HTTP/1.1\r\nHost: h\r\nAuthorization: {value}\r\n\r\n")).head()
    };
    for start in ["GET /metrics", "HEAD /", "POST /nowhere", "OPTIONS *", "GET /healthz"] {
        let bearers = ["", "Bearer", "sesame", "Basic sesame", "Bearer sesam", "Bearer sesamE", "Bearer sesamesesame"];
        let basics = ["sesame", "sesame:", ":sesam", "a:b:sesame"].map(basic);
        for value in bearers.into_iter().chain(basics.iter().map(String::as_str)) {
            let head = offer(start, value);
            assert!(
                head.starts_with("HTTP/1.1 401") && head.contains("WWW-Authenticate: Bearer realm="),
                "{start} {value}"
            );
        }
    }
    assert_eq!(site.calls(), 0);
    let mut client = Client::sending(
        &exporter,
        "GET / HTTP/1.1\r\nHost: h\r\nauthorization: bearer  sesame \r\n\r\nGET / HTTP/1.1\r\nHost: h\r\n\r\n",
    );
    assert_eq!((client.status(), client.status()), (200, 401));
    for credentials in [":sesame", "prometheus:sesame"] {
        assert!(offer("GET /", &basic(credentials)).starts_with("HTTP/1.1 200"));
    }
}

#[test]
fn mangled_heads_never_panic_or_pass_for_the_token() {
    use super::super::head::{Head, parse};

    let sound =
        b"GET http://h/m?q=1 HTTP/1.1\r\nHost: h\r\nAuthorization: Bearer sesame\r\nConnection: a,b\r\nAccept: */*\r\n\r\n";
    let mut random = fastrand::Rng::with_seed(1);
    let access = super::super::access::Access::new(Some("sesame"), None).unwrap();
    let mut accepted = 0;
    for _ in 0..50_000 {
        let mut input = sound.to_vec();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..input.len());
            let replacement = [random.u8(..), sound[random.usize(..sound.len())]];
            input.splice(at..at + random.usize(..2), replacement.into_iter().skip(random.usize(..3)));
        }
        if let Head::Complete { length, caller, .. } = parse(&input)
            && access.admit(&caller).is_ok()
        {
            assert!(input[..length].windows(7).any(|window| window == b" sesame"), "{}", input.escape_ascii());
            accepted += 1;
        }
    }
    assert!(accepted > 1000);
}

#[test]
fn a_list_of_hosts_turns_away_all_others() {
    let allowed_hosts = Some("localhost, Scheduler.Example,127.0.0.1,::1,".to_owned());
    let ((listed, site), (open, _)) = (serve(Settings { allowed_hosts, ..loopback() }), serve(loopback()));
    let status = |exporter, target, host| {
        Client::sending(exporter, &format!("GET {target} HTTP/1.1\r\nHost: {host}\r\n\r\n")).status()
    };
    for host in ["rebind.example", "localhost.rebind.example", "localhost,a", "127.0.0.2:80", "[::2]", ""] {
        assert_eq!((status(&listed, "/", host), status(&open, "/", host)), (421, 200), "{host}");
    }
    assert_eq!(status(&listed, "http://rebind.example/", "localhost"), 421);
    assert_eq!(Client::sending(&listed, "GET / HTTP/1.0\r\n\r\n").status(), 421);
    assert_eq!(site.calls(), 0);
    for host in ["localhost", "LOCALHOST:9464", "scheduler.example.", "127.0.0.1:", "[::1]", "[0::1]:80"] {
        assert_eq!(status(&listed, "/", host), 200, "{host}");
    }
}
