use super::super::workers;
use super::*;

const MIB: usize = 1 << 20;

#[test]
fn a_page_far_above_the_budget_is_served_whole_to_a_quick_and_a_late_reader() {
    let (exporter, site) = serve_within(10 << 20, loopback());
    let (target, page) = (format!("/bytes/{}", 30 * MIB), pattern(30 * MIB));
    let mut late = Client::getting(&exporter, &target);
    let head = late.head();
    assert!(Client::getting(&exporter, &target).reply().1 == page);
    assert!(late.body(&head) == Some(page));
    assert_eq!(*site.failures.lock(), []);
    wait_until(|| site.budget.used() == 0);
}

#[test]
fn clients_that_never_read_keep_no_worker() {
    let (exporter, site) = serve(loopback());
    let deaf = |number| {
        let mut client = Client::getting(&exporter, &format!("/bytes/{}", 4 * MIB + number));
        assert!(client.head().contains("chunked"));
        client
    };
    let _deaf: Vec<_> = (0..2 * workers::COUNT).map(deaf).collect();
    assert_eq!(Client::getting(&exporter, "/").status(), 200);
    assert_eq!(*site.failures.lock(), []);
}

#[test]
fn unread_replies_give_way_before_the_budget_is_spent() {
    let (exporter, site) = serve_within(16 << 20, loopback());
    let deaf = |number| {
        let request =
            format!("GET /noise/{} HTTP/1.1\r\nHost: localhost\r\nAccept-Encoding: any\r\n\r\n", 5 * MIB + number);
        let mut client = Client::sending(&exporter, &request);
        assert!(client.head().starts_with("HTTP/1.1 200"));
        client
    };
    let _deaf: Vec<_> = (0..5).map(deaf).collect();
    assert_eq!(*site.failures.lock(), [ExporterFailure::Evicted; 3]);
}

#[test]
fn a_page_that_cannot_fit_gets_503_with_the_cause() {
    let (exporter, site) = serve_within(2 << 20, loopback());
    let (head, body) = Client::getting(&exporter, &format!("/noise/{}", 3 * MIB)).reply();
    assert!(head.starts_with("HTTP/1.1 503") && String::from_utf8(body).unwrap().contains("max_page_bytes = 2097152"));
    assert_eq!((site.budget.used(), Client::getting(&exporter, "/").status()), (0, 200));
}

#[test]
fn a_stream_whose_unread_rest_cannot_fit_is_cut_off() {
    let (exporter, site) = serve_within(10 << 20, loopback());
    let mut client = Client::getting(&exporter, &format!("/noise/{}", 16 * MIB));
    let head = client.head();
    wait_until(|| site.budget.used() <= super::super::relay::WINDOW_BYTES);
    assert_eq!(client.body(&head), None);
}
