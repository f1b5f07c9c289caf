"""The exporter over TLS, with OpenSSL's clients, a real Prometheus and unruly clients."""

import contextlib
import http.client
import os
import socket
import ssl
import subprocess
import time

import pytest

from support.host import PENDING, hosting
from support.page import Page
from support.programs import PATIENCE, run, wait_for
from support.prometheus import job, prometheus

GET = b"GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n"
CURVE = ["ec", "-pkeyopt", "ec_paramgen_curve:P-256"]


@pytest.fixture(scope="module")
def pki(tmp_path_factory):
    """A folder with NAME.crt and NAME.key for two authorities and those that they have signed."""
    folder = tmp_path_factory.mktemp("pki")

    def make(name, signer=None, kind=CURVE):
        command = ["openssl", "req", "-x509", "-noenc", "-newkey", *kind, "-subj", f"/CN={name}"]
        if signer:
            command += ["-CA", f"{signer}.crt", "-CAkey", f"{signer}.key"]
            command += ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"]
        else:
            command += ["-addext", "keyUsage=keyCertSign"]
        run(*command, "-keyout", f"{name}.key", "-out", f"{name}.crt", cwd=folder)

    make("ca")
    make("other-ca")
    make("server", "ca")
    make("renewed", "ca", ["rsa:2048"])
    make("client", "ca")
    make("stranger", "other-ca")
    make("p-521", "ca", ["ec", "-pkeyopt", "ec_paramgen_curve:P-521"])
    make("rsa-pss", "ca", ["rsa-pss"])
    make_version_1(folder)
    return folder


def make_version_1(folder):
    """OpenSSL 3.2 and later must be asked for that version. Earlier ones give it when there is no extension."""
    files = ["-keyout", "version-1.key", "-out", "version-1.crt", "-CA", "ca.crt", "-CAkey", "ca.key"]
    knows_option = "-x509v1" in subprocess.run(["openssl", "req", "-help"], capture_output=True, text=True).stderr
    request = ["openssl", "req", "-x509v1" if knows_option else "-x509", "-config", os.devnull, "-noenc"]
    run(*request, "-newkey", *CURVE, "-subj", "/CN=old", *files, cwd=folder)


def served_by(folder, name="server"):
    return {"tls_cert_file": folder / f"{name}.crt", "tls_key_file": folder / f"{name}.key"}


def context(pki, name=None):
    made = ssl.create_default_context(cafile=pki / "ca.crt")
    if name:
        made.load_cert_chain(pki / f"{name}.crt", pki / f"{name}.key")
    return made


def connection(host, tls):
    return contextlib.closing(http.client.HTTPSConnection("127.0.0.1", host.server.port, timeout=PATIENCE, context=tls))


def get(client, path="/metrics"):
    client.request("GET", path)
    reply = client.getresponse()
    assert reply.status == 200
    return reply.read()


def server_name(host, pki):
    with connection(host, context(pki)) as client:
        get(client, "/healthz")
        return client.sock.getpeercert()["subject"][0][0][1]


def failures(host, cause):
    page = host.respond(target="/metrics?name[]=sched_exporter_failures_total")[1]
    return Page(page.decode()).value("sched_exporter_failures_total", cause=cause)


def connect(host, sent=b""):
    client = socket.create_connection(("127.0.0.1", host.server.port), timeout=PATIENCE)
    with contextlib.suppress(ConnectionError):
        client.sendall(sent)
    return client


def hello(pki):
    incoming, outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
    with contextlib.suppress(ssl.SSLWantReadError):
        context(pki).wrap_bio(incoming, outgoing, server_hostname="127.0.0.1").do_handshake()
    return outgoing.read()


@pytest.fixture(scope="module")
def large(pki):
    with hosting(**served_by(pki)) as host:
        for number in range(3000):
            host.set(f"root.{'team' * 25}{number}", PENDING, "cpu", number)
        yield host


@pytest.mark.parametrize("version", [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3], ids=lambda version: version.name)
def test_large_pages_arrive_whole_on_one_connection(pki, large, version):
    tls = context(pki)
    tls.minimum_version = tls.maximum_version = version
    path = "/metrics?name[]=sched_queue_resource&name[]=sched_queue_info"
    expected = large.respond(target=path)[1]
    assert len(expected) > 900_000
    with connection(large, tls) as client:
        assert [get(client, path) == expected for _ in range(3)] == [True] * 3


def test_a_reply_that_ends_the_connection_ends_tls_first(pki, large):
    with context(pki).wrap_socket(connect(large), server_hostname="127.0.0.1", suppress_ragged_eofs=False) as client:
        client.sendall(b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n" * 300 + b"GET /healthz HTTP/1.0\r\n\r\n")
        assert client.makefile("rb").read().count(b"\r\n\r\nok\n") == 301


def test_prometheus_scrapes_with_a_client_certificate_and_others_are_turned_away(pki):
    with hosting(**served_by(pki), tls_client_ca_file=pki / "ca.crt") as host:
        host.count_status("oom")
        files = {"ca_file": "ca.crt", "cert_file": "client.crt", "key_file": "client.key"}
        tls_config = {setting: str(pki / name) for setting, name in files.items()}
        with prometheus(job(host.server, scheme="https", tls_config=tls_config)) as server:
            assert server.value("last_over_time(sched_task_statuses_total[5m])") == 1
        for name, alert in [(None, "CERTIFICATE_REQUIRED"), ("stranger", "UNKNOWN_CA")]:
            with connection(host, context(pki, name)) as client, pytest.raises(ssl.SSLError, match=alert):
                get(client)
        assert failures(host, "handshake") == 2
        assert ["showed no certificate" in host.log[0], "UnknownIssuer" in host.log[1]] == [True, True]


@pytest.mark.parametrize(("name", "cause"), [("p-521", "P-384"), ("rsa-pss", "P-384"), ("version-1", "CertVersion")])
def test_a_client_certificate_of_a_kind_that_is_not_taken_is_logged_with_the_cause(pki, name, cause):
    with hosting(**served_by(pki), tls_client_ca_file=pki / "ca.crt") as host:
        with connection(host, context(pki, name)) as client, pytest.raises(ssl.SSLError):
            get(client)
        [line] = wait_for(lambda: host.log, "the refusal to be logged")
        assert line.startswith("exporter: refused 127.0.0.1:") and cause in line


def test_plain_http_is_told_that_the_port_takes_https(large):
    reply = large.server.request()
    assert (reply.status, reply.body) == (400, b"this port takes HTTPS.\n")


def test_new_files_take_effect_and_bad_ones_leave_the_last_good(pki, tmp_path):
    def publish(certificate, key):
        """As Kubernetes does: a new folder, and a link that is swapped."""
        folder = tmp_path / f"{certificate}-{key}"
        folder.mkdir()
        (folder / "tls.crt").symlink_to(pki / f"{certificate}.crt")
        (folder / "tls.key").symlink_to(pki / f"{key}.key")
        (tmp_path / "next").symlink_to(folder)
        (tmp_path / "next").replace(tmp_path / "live")

    publish("server", "server")
    with hosting(**served_by(tmp_path / "live", "tls")) as host, connection(host, context(pki)) as earlier:
        get(earlier)
        for count, (key, cause) in enumerate([("server", "not the first certificate's"), ("lost", "No such file")], 1):
            publish("renewed", key)
            wait_for(lambda count=count: len(host.log) == count, "the problem to be logged")
            assert cause in host.log[-1]
            assert (server_name(host, pki), failures(host, "certificate")) == ("server", count)
            get(earlier)
        publish("renewed", "renewed")
        wait_for(lambda: server_name(host, pki) == "renewed", "the new certificate")
        get(earlier)


def test_new_authorities_take_effect(pki, tmp_path):
    def is_served(name):
        with connection(host, context(pki, name)) as client, contextlib.suppress(ssl.SSLError):
            return bool(get(client, "/healthz"))
        return False

    authorities = tmp_path / "clients.crt"
    authorities.write_bytes((pki / "ca.crt").read_bytes())
    with hosting(**served_by(pki), tls_client_ca_file=authorities) as host:
        authorities.write_bytes((pki / "other-ca.crt").read_bytes())
        wait_for(lambda: is_served("stranger"), "the new authority")
        assert not is_served("client")


def test_files_are_taken_as_people_save_them(pki, tmp_path):
    run("openssl", "rsa", "-in", pki / "renewed.key", "-traditional", "-out", tmp_path / "old-style.key")
    parts = [pki / "renewed.crt", pki / "ca.crt", tmp_path / "old-style.key"]
    both = tmp_path / "all in one.pem"
    both.write_text("\n# A note.\n".join(part.read_text() for part in parts).rstrip(), "utf-8-sig", newline="\r\n")
    with hosting(tls_cert_file=os.path.relpath(both), tls_key_file=both) as host:
        assert server_name(host, pki) == "renewed"


def test_files_that_cannot_be_used_are_refused_with_their_cause(pki, tmp_path):
    locked, cut, pipe = tmp_path / "locked.key", tmp_path / "cut.crt", tmp_path / "pipe"
    run("openssl", "pkey", "-in", pki / "server.key", "-aes128", "-passout", "pass:sesame", "-out", locked)
    cut.write_text((pki / "server.crt").read_text()[:200])
    os.mkfifo(pipe)
    junk, headless = tmp_path / "junk.crt", tmp_path / "headless.crt"
    server, authority = (pki / "server.crt").read_text(), (pki / "ca.crt").read_text()
    junk.write_text(f"{server}-----BEGIN CERTIFICATE-----\nanVuaw==\n-----END CERTIFICATE-----\n{authority}")
    headless.write_text(server + authority.split("\n", 1)[1])
    for option, path, cause in [
        ("tls_key_file", "", "both a certificate file and a key file"),
        ("tls_key_file", tmp_path / "lost", "lost.*No such file"),
        ("tls_key_file", pki / "client.key", "not the first certificate"),
        ("tls_key_file", locked, "no PEM private key without a password"),
        ("tls_key_file", pipe, "not a regular file"),
        ("tls_cert_file", pki / "server.key", "no PEM certificate"),
        ("tls_cert_file", cut, "damaged PEM"),
        ("tls_cert_file", junk, "certificate 2 of .*junk.crt.* is not X.509"),
        ("tls_cert_file", headless, "damaged PEM"),
        ("tls_client_ca_file", junk, "certificate 2 of .*junk.crt.* is not X.509"),
        ("tls_client_ca_file", pki / "ca.key", "no PEM certificate"),
    ]:
        with pytest.raises(AssertionError, match=cause), hosting(**served_by(pki) | {option: path}):
            pass


@pytest.mark.parametrize("kind", ["silent", "half-a-hello", "only-a-hello", "noise", "plain", "never-reading"])
def test_a_good_scrape_gets_through_hundreds_of_unruly_clients(pki, large, kind):
    whole = hello(pki)
    sent = {"half-a-hello": whole[:100], "only-a-hello": whole, "noise": b"\x16\xff" * 5000, "plain": GET}
    tls = context(pki)
    with contextlib.ExitStack() as clients:
        for _ in range(100 if kind == "never-reading" else 300):
            client = clients.enter_context(connect(large, sent.get(kind, b"")))
            if kind == "never-reading":
                with contextlib.suppress(OSError):
                    clients.enter_context(tls.wrap_socket(client, server_hostname="127.0.0.1")).sendall(GET)
        with connection(large, tls) as good:
            assert b'\nsched_resource{state="pending",resource="cpu"} 4498500\n' in get(good)
    assert len(large.log) < 10


def test_a_handshake_keeps_to_the_cap_and_the_deadline(pki):
    with (
        hosting(**served_by(pki), max_connections=2, timeout_ns=PATIENCE * 10**9) as host,
        connect(host, hello(pki)[:100]) as oldest,
        connect(host),
    ):
        assert server_name(host, pki) == "server"
        assert (oldest.recv(1), failures(host, "evicted")) == (b"", 1)
    with hosting(**served_by(pki), timeout_ns=300_000_000) as host, connect(host) as dripping:
        with pytest.raises(ConnectionError):
            for byte in hello(pki)[:-1]:
                dripping.sendall(bytes([byte]))
                time.sleep(0.05)
        assert failures(host, "timeout") == 1
