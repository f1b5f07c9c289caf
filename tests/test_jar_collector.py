"""The collector for client_java, on the page of a host that has Micrometer, from outside the checkout."""

import io
import itertools
import shutil
import subprocess
from collections import defaultdict

import pytest

from support.page import Page
from support.programs import PATIENCE, ROOT, run

BUILT = ROOT / "build/java"


@pytest.fixture(scope="module", params=["1.13.15+1.2.1", "1.16.0+1.10.0"])
def service(request, tmp_path_factory):
    """The folder with its pages, and its finished process."""
    folder = tmp_path_factory.mktemp("service")
    shutil.copytree(BUILT / "neighbours" / request.param, folder / "lib")
    for jar in ["schedmetrics.jar", "schedmetrics-prometheus.jar"]:
        shutil.copy(BUILT / jar, folder / "lib")
    run("javac", "-cp", "lib/*", "-d", ".", ROOT / "tests/java/neighbours/Service.java", cwd=folder)
    command = ["java", "-XX:TieredStopAtLevel=1", "-cp", ".:lib/*", "Service", "."]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stderr
    return folder, done


def samples(path):
    """The client spells a bound in its own way. The library's own costs differ from one page to the next."""
    return {
        (name, frozenset((label, float(text) if label == "le" else text) for label, text in labels)): value
        for (name, labels), value in Page(path.read_text()).samples.items()
        if not name.startswith("sched_library_used")
    }


def test_every_sample_is_on_the_hosts_page_beside_its_own(service):
    folder, _ = service
    ours = samples(folder / "ours.txt")
    assert len(ours) > 500
    assert samples(folder / "theirs.txt") == ours | {("logins_total", frozenset()): 1}


def varint(stream):
    value = 0
    for shift in itertools.count(0, 7):
        byte = stream.read(1)[0]
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value


def repeated(data, read):
    stream = io.BytesIO(data)
    while stream.tell() < len(data):
        yield read(stream)


def delimited(stream):
    return stream.read(varint(stream))


def message(data):
    def field(stream):
        tag = varint(stream)
        return tag >> 3, {0: varint, 1: lambda stream: stream.read(8), 2: delimited}[tag & 7](stream)

    fields = defaultdict(list)
    for number, value in repeated(data, field):
        fields[number].append(value)
    return fields


def signed(number):
    return number >> 1 ^ -(number & 1)


def native_histograms(path):
    """By name and labels: the schema, the threshold and count of zeros, and the buckets."""
    found = {}
    for family in map(message, repeated(path.read_bytes(), delimited)):
        for metric in map(message, family[4]):
            for histogram in (it for it in map(message, metric[7]) if it[5]):
                deltas = [n for it in histogram[13] for n in ([it] if isinstance(it, int) else repeated(it, varint))]
                indexes, end = [], 0
                for span in map(message, histogram[12]):
                    start = end + signed(sum(span[1]))
                    end = start + sum(span[2])
                    indexes += range(start, end)
                counts = zip(indexes, itertools.accumulate(map(signed, deltas)), strict=True)
                buckets = {index: count for index, count in counts if count}
                found[family[1][0], frozenset(metric[1])] = (histogram[5], histogram[6], histogram[7], buckets)
    return found


def test_native_histograms_come_through_whole(service):
    folder, _ = service
    ours = native_histograms(folder / "ours.bin")
    assert max(len(buckets) for *_, buckets in ours.values()) > 50
    assert native_histograms(folder / "theirs.bin") == ours


def test_a_closed_registry_leaves_the_hosts_page_and_says_so_once(service):
    _, done = service
    assert list(Page(done.stdout).samples) == [("logins_total", frozenset())]
    assert done.stderr.count("WARNING: the page") == 1


def test_of_two_families_that_the_client_takes_for_one_the_second_is_left_out(service):
    folder, done = service
    assert Page((folder / "clash.txt").read_text()).value("sched_rack", zone="\xe9") == 3
    assert "sched_rack_info is left out of the scrape" in done.stderr
    assert done.stderr.count("is left out of the scrape") == 2
