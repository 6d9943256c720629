# The connection to the relay. It never blocks, so the game never waits for it.

ByteBuffer = JavaClass("java.nio.ByteBuffer")
SocketChannel = JavaClass("java.nio.channels.SocketChannel")
InetSocketAddress = JavaClass("java.net.InetSocketAddress")
NO_DELAY = JavaClass("java.net.StandardSocketOptions").TCP_NODELAY
UTF_8 = JavaClass("java.nio.charset.StandardCharsets").UTF_8
List = type(JavaClass("java.util.List"))
GSON = JavaClass("com.google.gson.Gson")()


class Line:
    def __init__(self, port):
        self.channel = SocketChannel.open(InetSocketAddress("127.0.0.1", port))
        self.channel.setOption(NO_DELAY, True)
        self.channel.configureBlocking(False)
        self.buffer = ByteBuffer.allocate(65536)
        self.unfinished = ""
        self.unsent = []
        self.is_closed = False

    def send(self, message):
        """The values of the message must be Java's own, such as a JavaList."""
        self.unsent.append(UTF_8.encode(GSON.toJson(JavaMap(message)) + "\n"))
        self.flush()

    def flush(self):
        while self.unsent:
            self.channel.write(self.unsent[0])
            if self.unsent[0].hasRemaining():
                return
            self.unsent.pop(0)

    def receive(self):
        """The lines that have come, each a list. They are ASCII, so a read may end anywhere."""
        count = self.channel.read(self.buffer)
        if count <= 0:
            self.is_closed = count < 0
            return []
        text = self.unfinished + UTF_8.decode(self.buffer.flip()).toString()
        lines = list(text.split("\n"))  # in Pyjinn, `split` gives an array
        self.buffer.clear()
        self.unfinished = lines.pop()
        return [GSON.fromJson(line, List) for line in lines]

    def close(self):
        self.channel.close()
