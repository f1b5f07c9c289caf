use std::net::{IpAddr, Ipv4Addr};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::super::access::Access;
use super::super::head::{Caller, Head, parse};
use super::*;

const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

fn with_token() -> Settings {
    Settings { token: Some("sesame".to_owned()), ..loopback() }
}

fn status_for(exporter: &Exporter, target: &str, host: &str) -> u16 {
    Client::sending(exporter, &format!("GET {target} HTTP/1.1\r\nHost: {host}\r\n\r\n")).status()
}

fn basic(credentials: &str) -> String {
    format!("Basic {}", BASE64_STANDARD.encode(credentials))
}

#[test]
fn nothing_reaches_the_site_without_the_token() {
    let (exporter, site) = serve(with_token());
    let offer = |start: &str, value: &str| {
        Client::sending(&exporter, &format!("{start} HTTP/1.1\r\nHost: localhost\r\nAuthorization: {value}\r\n\r\n"))
            .head()
    };
    for start in ["GET /metrics", "HEAD /", "POST /nowhere", "OPTIONS *", "GET /healthz/../status"] {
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
        "GET / HTTP/1.1\r\nHost: localhost\r\nauthorization: bearer  sesame \r\n\r\nGET / HTTP/1.1\r\nHost: localhost\r\n\r\n",
    );
    assert_eq!((client.status(), client.status()), (200, 401));
    for credentials in [":sesame", "prometheus:sesame"] {
        assert!(offer("GET /", &basic(credentials)).starts_with("HTTP/1.1 200"));
    }
}

#[test]
fn mangled_heads_never_panic_or_pass_for_the_token() {
    let sound =
        b"GET http://h/m?q=1 HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer sesame\r\nConnection: a,b\r\nAccept: */*\r\n\r\n";
    let mut random = fastrand::Rng::with_seed(1);
    let access = Access::new(&with_token(), LOOPBACK).unwrap();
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
    let (listed, site) = serve(Settings { allowed_hosts, ..loopback() });
    for host in ["rebind.example", "localhost.rebind.example", "localhost,a", "127.0.0.2:80", "[::2]", ""] {
        assert_eq!(status_for(&listed, "/", host), 421, "{host}");
    }
    assert_eq!(status_for(&listed, "http://rebind.example/", "localhost"), 421);
    assert_eq!(Client::sending(&listed, "GET / HTTP/1.0\r\n\r\n").status(), 421);
    assert_eq!(site.calls(), 0);
    for host in ["localhost", "LOCALHOST:9464", "scheduler.example.", "127.0.0.1:", "[::1]", "[0::1]:80"] {
        assert_eq!(status_for(&listed, "/", host), 200, "{host}");
    }
}

#[test]
fn on_loopback_with_no_token_only_loopback_names_are_served() {
    let (exporter, site) = serve(loopback());
    for host in ["rebind.example:9464", "localhost.example", "notlocalhost", "127.0.0.1.example", "0.0.0.0", "[::2]"] {
        assert_eq!(status_for(&exporter, "/", host), 421, "{host}");
    }
    assert_eq!(status_for(&exporter, "http://rebind.example/", "localhost"), 421);
    assert_eq!(site.calls(), 0);
    assert!(site.log.lock()[0].contains("\"rebind.example\", is not a loopback name"));
    for host in ["localhost:1", "Localhost.", "sched.localhost", "127.0.0.1:9464", "127.8.9.1", "[::1]:9464"] {
        assert_eq!(status_for(&exporter, "/", host), 200, "{host}");
    }
}

#[test]
fn what_a_foreign_name_gets_and_who_sees_ids_follow_from_the_address_and_the_proof_asked_for() {
    let named = || Settings { address: "scheduler.example:9464".to_owned(), ..loopback() };
    let with_certificates = || Settings { tls_client_ca_file: Some("ca".to_owned()), ..loopback() };
    let public = || Settings { public_ids: true, ..loopback() };
    let listed = || Settings { allowed_hosts: Some("scheduler.example".to_owned()), ..loopback() };
    for (settings, bound, is_served, shows_ids) in [
        (loopback(), "127.0.0.1", false, true),
        (loopback(), "::ffff:127.0.0.1", false, true),
        (public(), "::1", false, true),
        (named(), "127.0.1.1", true, true),
        (with_token(), "127.0.0.1", true, true),
        (loopback(), "0.0.0.0", true, false),
        (loopback(), "::", true, false),
        (listed(), "192.0.2.1", true, false),
        (with_token(), "::", true, true),
        (with_certificates(), "::", true, true),
        (public(), "::", true, true),
    ] {
        let access = Access::new(&settings, bound.parse().unwrap()).unwrap();
        let caller = Caller { host: "scheduler.example".to_owned(), authorization: "Bearer sesame".to_owned() };
        assert_eq!((access.admit(&caller).is_ok(), !access.hides_ids), (is_served, shows_ids), "{bound}");
    }
}

#[test]
fn the_probe_of_liveness_needs_no_token_and_takes_any_host() {
    let (exporter, _) = serve(Settings { allowed_hosts: Some("scheduler.example".to_owned()), ..with_token() });
    assert_eq!(status_for(&exporter, "/healthz", "10.1.2.3:9464"), 200);
}

#[test]
fn refused_clients_are_logged_with_their_cause_and_cannot_flood_the_log() {
    let (exporter, site) = serve(Settings { allowed_hosts: Some("localhost".to_owned()), ..with_token() });
    for _ in 0..30 {
        assert_eq!(Client::getting(&exporter, "/").status(), 401);
    }
    for number in 0..30 {
        assert_eq!(status_for(&exporter, "/", &format!("host{number}")), 421);
    }
    let log = site.log.lock();
    assert!(log[0].starts_with("refused 127.0.0.1:") && log[0].ends_with("a valid token is needed"), "{log:?}");
    assert!(log[1].contains("host0") && log[1].contains("29 more") && log.len() == 10, "{log:?}");
}
