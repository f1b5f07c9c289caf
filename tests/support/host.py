"""The library inside the test's own process, for what an event log cannot say."""

import contextlib
import ctypes

from support.programs import ROOT, Server

PENDING, GUARANTEED = 257, 261


class Text(ctypes.Structure):
    _fields_ = [("data", ctypes.c_char_p), ("len", ctypes.c_size_t)]


class Amount(ctypes.Structure):
    _fields_ = [("resource", ctypes.c_uint32), ("amount", ctypes.c_double)]


class ExporterOptions(ctypes.Structure):
    _fields_ = [("size", ctypes.c_size_t), ("token", Text), ("rest", ctypes.c_uint64 * 2)]


def _text(string):
    return Text(string.encode(), len(string.encode()))


class Host:
    """A registry with the default options, and its exporter at `server`."""

    def __init__(self, cleanup, token):
        self.cleanup = cleanup
        self.library = ctypes.CDLL(ROOT / "build/lib/libschedmetrics.so")
        self.registry = self._open("registry_new", "registry_free", None)
        options = ctypes.byref(ExporterOptions(ctypes.sizeof(ExporterOptions), _text(token)))
        exporter = self._open("start_exporter", "exporter_free", self.registry, _text("127.0.0.1:0"), options)
        self.library.schedm_exporter_address.restype = Text
        address = self.library.schedm_exporter_address(exporter)
        data = ctypes.c_void_p.from_buffer(address)
        self.server = Server(None, "127.0.0.1", int(ctypes.string_at(data, address.len).split(b":")[1]))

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


@contextlib.contextmanager
def hosting(token=""):
    with contextlib.ExitStack() as cleanup:
        yield Host(cleanup, token)
