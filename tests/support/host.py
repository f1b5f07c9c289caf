"""The library inside the test's own process, for what an event log cannot say."""

import contextlib
import ctypes

from support.programs import ROOT, Server

ALLOCATED, PENDING, GUARANTEED = 256, 257, 261
TASK_PENDING, TASK_FAILED = 512, 515
SHOW_TASK_IDS, PUBLIC_IDS = 64, 1
GAUGE = 2


class Text(ctypes.Structure):
    _fields_ = [("data", ctypes.c_char_p), ("len", ctypes.c_size_t)]


class Amount(ctypes.Structure):
    _fields_ = [("resource", ctypes.c_uint32), ("amount", ctypes.c_double)]


LOG = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_uint32, Text)
PULL = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.POINTER(ctypes.c_double))
HEAD = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_uint32, ctypes.c_void_p, ctypes.c_size_t)
WRITE = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)


def _struct(*fields):
    """A struct of the header that starts with its size. A number stands for so many words that stay 0."""
    named = [(f"_{at}", ctypes.c_uint64 * f) if isinstance(f, int) else f for at, f in enumerate(fields)]
    struct = type("Struct", (ctypes.Structure,), {"_fields_": [("size", ctypes.c_size_t), *named]})

    def make(**given):
        assert given.keys() <= dict(named).keys()
        given = {name: _text(str(value)) if dict(named)[name] is Text else value for name, value in given.items()}
        return ctypes.byref(struct(ctypes.sizeof(struct), **given))

    return make


def _texts(names):
    return [(name, Text) for name in names.split()]


_options = _struct(
    ("flags", ctypes.c_uint32),
    10,
    ("pull_timeout_ns", ctypes.c_uint64),
    12,
    ("log", LOG),
    2,
    ("max_page_bytes", ctypes.c_uint64),
    4,
    ("max_model_bytes", ctypes.c_uint64),
)
_exporter_options = _struct(
    ("token", Text),
    ("max_connections", ctypes.c_uint64),
    ("timeout_ns", ctypes.c_uint64),
    *_texts("tls_cert_file tls_key_file tls_client_ca_file allowed_hosts"),
    ("flags", ctypes.c_uint64),
)
_family_options = _struct(("kind", ctypes.c_uint32), ("flags", ctypes.c_uint32), *_texts("name help"), 12)
_resource_options = _struct(("name", Text), ("flags", ctypes.c_uint32), ("unit", Text), ("scale", ctypes.c_double))
_task = _struct(("id", Text), ("state", ctypes.c_uint32), 64)
_request = _struct(*_texts("method target accept accept_encoding scrape_timeout"))


def _text(string):
    return Text(string.encode(), len(string.encode()))


def _string(text):
    return ctypes.string_at(ctypes.c_void_p.from_buffer(text), text.len).decode()


class Host:
    """A registry, its `log`, and its exporter at `server`."""

    def __init__(self, cleanup, options, address, exporter_options):
        self.cleanup = cleanup
        self.library = ctypes.CDLL(ROOT / "build/lib/libschedmetrics.so")
        self.log = []
        self.callbacks = [LOG(lambda _context, _level, message: self.log.append(_string(message)))]
        self.registry = self._open("registry_new", "registry_free", _options(log=self.callbacks[0], **options))
        options = _exporter_options(**exporter_options)
        exporter = self._open("start_exporter", "exporter_free", self.registry, _text(address), options)
        self.library.schedm_exporter_address.restype = Text
        port = int(_string(self.library.schedm_exporter_address(exporter)).rpartition(":")[2])
        self.server = Server(None, "127.0.0.1", port)

    def _call(self, function, *arguments):
        error = ctypes.create_string_buffer(256)
        assert self.library[f"schedm_{function}"](*arguments, error) == 0, error.value

    def _open(self, function, free, *arguments):
        handle = ctypes.c_void_p()
        self._call(function, *arguments, ctypes.byref(handle))
        self.cleanup.callback(self.library[f"schedm_{free}"], handle)
        return handle

    def set(self, path, state, resource, amount):
        queue = self._open("register_queue", "queue_free", self.registry, _text(path))
        resource_id = ctypes.c_uint32()
        self._call("register_resource", self.registry, _text(resource), ctypes.byref(resource_id))
        self._call("set_resources", queue, state, ctypes.byref(Amount(resource_id, amount)), ctypes.c_size_t(1))

    def wait(self, task, path):
        queue = self._open("register_queue", "queue_free", self.registry, _text(path))
        self._call("report_task", queue, _task(id=task, state=TASK_PENDING))

    def declare_resource(self, **options):
        self._call("declare_resource", self.registry, _resource_options(**options), ctypes.byref(ctypes.c_uint32()))

    def set_stale(self, reason):
        self._call("set_stale", self.registry, _text(reason))

    def count_status(self, reason):
        self._call("count_task_status", self.registry, TASK_FAILED, _text("agent"), _text(reason))

    def record_latency(self, operation, nanos):
        self._call("record_latency", self.registry, _text(operation), ctypes.c_uint64(nanos))

    def pull_gauge(self, name, read):
        def pull(_context, value):
            value[0] = read()
            return 0

        self.callbacks.append(PULL(pull))
        options = _family_options(kind=GAUGE, name=name, help="Pulled.")
        family = self._open("declare_family", "family_free", self.registry, options)
        no_labels = (None, ctypes.c_size_t(0))
        self._open("pull_gauge_open", "pull_gauge_free", family, None, *no_labels, self.callbacks[-1], None, None)

    def render(self, target, write):
        """Gives the status."""
        return self.library.schedm_render(self.registry, _text(target), WRITE(lambda *_: write() or 0), None, None)

    def respond(self, after_head=lambda: None, **request):
        """The status and the body that the host's own server would get."""
        statuses, body = [], bytearray()

        def head(_context, status, _headers, _count):
            statuses.append(status)
            after_head()
            return 0

        write = WRITE(lambda _context, data, length: body.extend(ctypes.string_at(data, length)) or 0)
        self._call("respond", self.registry, _request(**request), HEAD(head), write, None)
        [status] = statuses
        return status, bytes(body)


@contextlib.contextmanager
def hosting(options=None, address="127.0.0.1:0", **exporter_options):
    """Both kinds of option have the names that the header gives them."""
    with contextlib.ExitStack() as cleanup:
        yield Host(cleanup, options or {}, address, exporter_options)
