"""The few classes of Java's own, and the built-in names of Pyjinn, that the bridge's scripts use."""

import json
import socket
import time
from types import SimpleNamespace as Object


class ByteBuffer:
    def __init__(self, data=b"", capacity=0):
        self.data, self.capacity = data, capacity

    @classmethod
    def allocate(cls, capacity):
        return cls(capacity=capacity)

    def flip(self):
        return self

    def clear(self):
        self.data = b""

    def hasRemaining(self):
        return bool(self.data)


class SocketChannel:
    def __init__(self, address):
        self._socket = socket.create_connection(address)
        self.close = self._socket.close
        self.configureBlocking = self._socket.setblocking

    def setOption(self, option, value):
        self._socket.setsockopt(socket.IPPROTO_TCP, option, value)

    def write(self, buffer):
        try:
            buffer.data = buffer.data[self._socket.send(buffer.data) :]
        except BlockingIOError:
            return

    def read(self, buffer):
        try:
            buffer.data = self._socket.recv(buffer.capacity)
        except BlockingIOError:
            return 0
        return len(buffer.data) or -1


class Gson:
    def toJson(self, value):
        return json.dumps(value, default=vars)

    def fromJson(self, text, _):
        return json.loads(text, parse_int=float)


class _ClassLiteral(type):
    """In Pyjinn, `type` of a Java class is its `Class`."""

    @staticmethod
    def getClassLoader():
        return None


def builtins(class_named):
    classes = {
        "com.google.gson.Gson": Gson,
        "java.lang.Class": Object(forName=lambda name, *_: class_named(name)),
        "java.lang.System": Object(nanoTime=time.monotonic_ns),
        "java.lang.reflect.Proxy": Object(
            newProxyInstance=lambda _, __, handler: lambda *given: handler(None, None, given)
        ),
        "java.net.InetSocketAddress": lambda *address: address,
        "java.net.StandardSocketOptions": Object(TCP_NODELAY=socket.TCP_NODELAY),
        "java.nio.ByteBuffer": ByteBuffer,
        "java.nio.channels.SocketChannel": Object(open=SocketChannel),
        "java.nio.charset.StandardCharsets": Object(
            UTF_8=Object(
                encode=lambda text: ByteBuffer(text.encode()),
                decode=lambda buffer: Object(toString=buffer.data.decode),
            )
        ),
        "java.util.List": list,
        "net.minescript.common.Minescript": _ClassLiteral("Minescript", (), {}),
    }
    return {
        "JavaClass": classes.__getitem__,
        "JavaArray": lambda values, _=None: tuple(values),
        "JavaList": list,
        "JavaMap": dict,
    }
