use super::super::workers;
use super::*;

/// More than the kernel buffers for a client that does not read.
const PAGE: usize = 4 << 20;

/// The event loop refuses this itself, so once it has, it has seen all that was sent before.
fn settle(exporter: &Exporter) {
    assert_eq!(Client::sending(exporter, "?\r\n").status(), 400);
}

#[test]
fn a_silent_dripping_or_deaf_client_times_out() {
    let (exporter, site) = serve(Settings { timeout: Duration::from_millis(300), ..loopback() });
    let mut silent = Client::sending(&exporter, "");
    let _deaf = Client::getting(&exporter, &format!("/bytes/{PAGE}"));
    let dripping = Client::sending(&exporter, "GET /");
    wait_until(|| dripping.0.get_ref().write_all(b"x").is_err());
    assert!(silent.is_closed());
    wait_until(|| site.counted(ExporterFailure::Timeout) == 3);
}

#[test]
fn a_slow_site_and_a_resting_client_are_not_failures() {
    let timeout = Duration::from_secs(1);
    let (exporter, site) = serve(Settings { timeout, ..loopback() });
    let gate = site.gate.write();
    let mut client = Client::getting(&exporter, "/");
    std::thread::sleep(timeout + timeout / 4);
    drop(gate);
    assert_eq!(client.status(), 200);
    assert!(client.is_closed());
    assert_eq!(*site.failures.lock(), []);
}

#[test]
fn the_oldest_idle_connection_makes_room() {
    let (exporter, site) = serve(Settings { max_connections: 3, ..loopback() });
    let gate = site.gate.write();
    let mut busy = Client::getting(&exporter, "/");
    wait_until(|| site.calls() == 1);
    let [mut older, mut newer, mut newest] =
        [(); 3].map(|()| Client::sending(&exporter, "GET / HTTP/1.1\r\nHost: localhost\r\n"));
    assert!(older.is_closed());
    drop(gate);
    newer.send("\r\n");
    newest.send("\r\n");
    assert_eq!([busy.status(), newer.status(), newest.status()], [200; 3]);
    assert_eq!(*site.failures.lock(), [ExporterFailure::Evicted]);
}

#[test]
fn idle_connections_make_room_before_a_scraper_that_reads_slowly() {
    let (exporter, site) = serve(Settings { max_connections: 4, ..loopback() });
    let mut scraper = Client::getting(&exporter, &format!("/bytes/{PAGE}"));
    let head = scraper.head();
    // Long enough for the kernel's buffers to fill, after which the scraper is the stillest of all.
    std::thread::sleep(Duration::from_millis(300));
    let _idle: Vec<_> = (0..20).map(|_| Client::sending(&exporter, "")).collect();
    wait_until(|| site.counted(ExporterFailure::Evicted) == 17);
    assert!(scraper.body(&head) == Some(pattern(PAGE)));
}

#[test]
fn equal_requests_that_wait_together_share_one_fresh_reply() {
    let (exporter, site) = serve(loopback());
    let gate = site.gate.write();
    let mut clients = Vec::new();
    for started in 1..=workers::COUNT {
        clients.push(Client::getting(&exporter, "/"));
        wait_until(|| site.calls() == started);
    }
    clients.extend((0..40).map(|_| Client::getting(&exporter, "/")));
    let mut different =
        Client::sending(&exporter, "GET / HTTP/1.1\r\nHost: localhost\r\nAccept-Encoding: gzip\r\n\r\n");
    settle(&exporter);
    drop(gate);
    assert!(clients.iter_mut().all(|client| client.text() == "GET / [] []"));
    assert_eq!(different.text(), "GET / [] [gzip]");
    assert_eq!(site.calls(), workers::COUNT + 2);
}

#[test]
fn a_scrape_does_not_wait_behind_hundreds_that_never_read() {
    let (exporter, site) = serve(loopback());
    let gate = site.gate.write();
    let _deaf: Vec<_> =
        (0..300).map(|number| Client::getting(&exporter, &format!("/bytes/{}", PAGE + number))).collect();
    let mut good = Client::getting(&exporter, "/bytes/1000000");
    wait_until(|| site.counted(ExporterFailure::Evicted) == 301 - Settings::default().max_connections);
    drop(gate);
    assert!(good.reply().1 == pattern(1_000_000));
    assert!(site.calls() < 40, "{} pages were built first", site.calls());
}

#[test]
fn clients_that_leave_early_give_their_places_back() {
    let (exporter, site) = serve(Settings { max_connections: 8, ..loopback() });
    for _ in 0..40 {
        Client::getting(&exporter, &format!("/bytes/{PAGE}")).head();
        Client::sending(&exporter, "GET /half");
    }
    assert_eq!(*site.failures.lock(), []);
}
