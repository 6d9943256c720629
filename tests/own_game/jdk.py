"""The few classes of Java's own, and Pyjinn's built-in names, that the bridge's scripts use."""

import io
import json
import queue
import socket
import threading
import time
from types import SimpleNamespace as Object


class Socket:
    def __init__(self, *address):
        self._socket = socket.create_connection(address)

    def setTcpNoDelay(self, is_on):
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, is_on)

    def getInputStream(self):
        return self._socket.makefile("rb")

    def getOutputStream(self):
        return self._socket.makefile("wb")

    def close(self):
        self._socket.shutdown(socket.SHUT_RDWR)


class Queue(queue.SimpleQueue):
    add, take, size = queue.SimpleQueue.put, queue.SimpleQueue.get, queue.SimpleQueue.qsize

    def poll(self):
        return None if self.empty() else self.get()


class Thread(threading.Thread):
    def __init__(self, work, name):
        super().__init__(target=work, name=name)

    def setDaemon(self, is_daemon):
        self.daemon = is_daemon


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
        "java.lang.Thread": Thread,
        "java.net.Socket": Socket,
        "java.io.InputStreamReader": io.TextIOWrapper,
        "java.io.OutputStreamWriter": io.TextIOWrapper,
        "java.io.BufferedReader": lambda text: Object(readLine=lambda: text.readline() or None),
        "java.util.concurrent.LinkedBlockingQueue": Queue,
        "java.util.List": list,
        "net.minescript.common.Minescript": _ClassLiteral("Minescript", (), {}),
    }
    return {
        "JavaClass": classes.__getitem__,
        "JavaArray": lambda values, _=None: tuple(values),
        "JavaList": list,
        "JavaMap": dict,
    }
