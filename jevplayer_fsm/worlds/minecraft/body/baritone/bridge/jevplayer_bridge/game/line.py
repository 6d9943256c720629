# The connection to the relay. Two threads of its own do the reading, the writing and the JSON, so
# the game's thread only takes from one queue and adds to another.

Socket = JavaClass("java.net.Socket")
BufferedReader = JavaClass("java.io.BufferedReader")
InputStreamReader = JavaClass("java.io.InputStreamReader")
OutputStreamWriter = JavaClass("java.io.OutputStreamWriter")
Queue = JavaClass("java.util.concurrent.LinkedBlockingQueue")
System = JavaClass("java.lang.System")
Thread = JavaClass("java.lang.Thread")
List = type(JavaClass("java.util.List"))
GSON = JavaClass("com.google.gson.Gson")()

MOST_UNSENT = 20


def now():
    return System.nanoTime() / 1000000000.0


class Line:
    def __init__(self, port):
        self.socket = Socket("127.0.0.1", port)
        self.socket.setTcpNoDelay(True)
        self.inbox = Queue()
        self.outbox = Queue()
        self.heard_at = now()
        self.is_closed = False
        self.fault = "its relay has gone"
        self.start(self.read)
        self.start(self.write)

    def start(self, work):
        thread = Thread(lambda: self.until_closed(work), "JevPlayer")
        thread.setDaemon(True)
        thread.start()

    def until_closed(self, work):
        try:
            work()
        except Exception as error:
            self.fault = str(error)
        self.is_closed = True

    def read(self):
        reader = BufferedReader(InputStreamReader(self.socket.getInputStream(), "UTF-8"))
        line = reader.readLine()
        while line is not None:
            self.heard_at = now()
            batch = list(GSON.fromJson(line, List))
            commands = [(list(words)[0], list(words)[1:]) for words in batch[2:]]
            if commands:
                self.inbox.add((int(batch[0]), int(batch[1]), commands))
            line = reader.readLine()

    def write(self):
        writer = OutputStreamWriter(self.socket.getOutputStream(), "UTF-8")
        while not self.is_closed:
            make_message = self.outbox.take()
            writer.write(GSON.toJson(JavaMap(make_message())) + "\n")
            writer.flush()

    def send(self, message):
        """The values of the message must be Java's own, such as a JavaList."""
        self.send_later(lambda: message)

    def send_later(self, make_message):
        self.outbox.add(make_message)

    def is_backed_up(self):
        return self.outbox.size() > MOST_UNSENT

    def close(self):
        self.is_closed = True
        self.socket.close()
        self.send({})  # which wakes the writer
