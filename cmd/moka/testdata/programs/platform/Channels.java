// Covers what channels do beyond plain reads: gathering, transfers, mappings, selectors, and being closed or interrupted while blocked.
import static java.nio.file.StandardOpenOption.*;
import java.net.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

public class Channels {
    interface Action { Object run() throws Exception; }

    static final InetSocketAddress LOOPBACK = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    static Object outcome(Action action) {
        try { return action.run(); } catch (Exception e) { return e; }
    }

    static void show(String name, Action action) { System.out.println(name + ": " + outcome(action)); }

    /** Blocks a thread on a fresh channel, and ends the wait by closing it or by an interrupt. */
    static <C extends Channel> void blocked(String name, Callable<C> open, Blocker<C> blocker) throws Exception {
        for (Thread.Builder builder : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
            for (boolean interrupt : new boolean[] {false, true}) {
                try (C channel = open.call()) {
                    CountDownLatch started = new CountDownLatch(1);
                    FutureTask<Object> task = new FutureTask<>(() -> { started.countDown(); return outcome(() -> blocker.block(channel)); });
                    Thread thread = builder.start(task);
                    started.await();
                    Thread.sleep(15);
                    if (interrupt) thread.interrupt(); else channel.close();
                    System.out.println(name + (interrupt ? " interrupted: " : " closed: ") + (task.get() instanceof ClosedChannelException) + " " + channel.isOpen());
                }
            }
        }
    }

    interface Blocker<C> { Object block(C channel) throws Exception; }

    public static void main(String[] args) throws Exception {
        Path dir = Files.createTempDirectory("channels");
        try {
            files(dir);
            pipes();
            unixDomain(dir.resolve("socket"));
            asynchronous(dir.resolve("data"));
            waits();
        } finally {
            try (var all = Files.walk(dir)) { all.sorted(Comparator.reverseOrder()).forEach(p -> p.toFile().delete()); }
        }
    }

    static void files(Path dir) throws Exception {
        byte[] data = new byte[3_000_000];
        new Random(2).nextBytes(data);
        try (FileChannel from = FileChannel.open(Files.write(dir.resolve("data"), data), READ, WRITE); FileChannel to = FileChannel.open(dir.resolve("copy"), CREATE, WRITE)) {
            ByteBuffer[] parts = {ByteBuffer.allocate(3), ByteBuffer.allocateDirect(0), ByteBuffer.allocateDirect(5)};
            show("scatter", () -> from.read(parts) + " " + (parts[2].get(4) == data[7]) + " " + from.position() + " " + from.read(ByteBuffer.allocate(1), data.length));
            show("transfer", () -> to.transferFrom(from.position(0), 0, 1_000_000) + " " + from.transferTo(1_000_000, Long.MAX_VALUE, to.position(1_000_000)) + " " + Files.mismatch(dir.resolve("data"), dir.resolve("copy")));
            show("truncate", () -> { to.truncate(10).force(false); return to.size() + " " + to.position(); });
            show("shared lock", () -> { try (FileLock lock = from.tryLock(5, 10, true)) { return lock.isShared(); } });
            MappedByteBuffer mapped = from.map(FileChannel.MapMode.READ_WRITE, 4097, 100_000);
            mapped.put(0, (byte) 42);
            mapped.force().load();
            show("mapped", () -> mapped.isLoaded() + " " + Files.readAllBytes(dir.resolve("data"))[4097]);
            try (var server = ServerSocketChannel.open().bind(LOOPBACK); var client = SocketChannel.open(server.getLocalAddress()); var peer = server.accept()) {
                var received = CompletableFuture.supplyAsync(() -> outcome(() -> peer.socket().getInputStream().readAllBytes().length));
                show("to a socket", () -> from.transferTo(0, from.size(), client) + " " + client.write(ByteBuffer.wrap(data)) + " " + client.shutdownOutput().isOpen() + " " + received.get());
            }
        }
    }

    static void pipes() throws Exception {
        Pipe pipe = Pipe.open();
        try (Selector selector = Selector.open(); var source = pipe.source(); var sink = pipe.sink()) {
            source.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            sink.configureBlocking(false);
            show("empty pipe", () -> source.read(ByteBuffer.allocate(1)) + " " + selector.select(10) + " " + selector.wakeup().select());
            show("full pipe", () -> (sink.write(ByteBuffer.allocate(8 << 20)) < 8 << 20) + " " + sink.write(ByteBuffer.allocate(1)) + " " + selector.select());
            source.close();
            selector.selectNow();
            show("broken pipe", () -> sink.write(ByteBuffer.allocate(1)));
        }
    }

    static void unixDomain(Path file) throws Exception {
        var address = UnixDomainSocketAddress.of(file);
        try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address); var client = SocketChannel.open(address); var peer = server.accept()) {
            show("unix", () -> List.of(server.getLocalAddress().equals(address), "[" + peer.getRemoteAddress() + "]", client.write(ByteBuffer.allocate(7)), peer.read(ByteBuffer.allocate(9))));
            show("credentials", () -> peer.getOption(jdk.net.ExtendedSocketOptions.SO_PEERCRED).user().equals(Files.getOwner(file)));
            show("taken", () -> ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address));
        }
        show("nobody listens", () -> SocketChannel.open(address));
        show("long name", () -> SocketChannel.open(UnixDomainSocketAddress.of(file.resolve("x".repeat(120)))));
    }

    static void asynchronous(Path file) throws Exception {
        try (var channel = AsynchronousFileChannel.open(file)) {
            show("asynchronous file", () -> channel.read(ByteBuffer.allocate(64), channel.size() - 10).get());
        }
        try (var server = AsynchronousServerSocketChannel.open().bind(LOOPBACK); var client = AsynchronousSocketChannel.open()) {
            var accepted = server.accept();
            client.connect(server.getLocalAddress()).get();
            try (var peer = accepted.get()) {
                var read = peer.read(ByteBuffer.allocate(64));
                show("asynchronous socket", () -> client.write(ByteBuffer.allocate(5)).get() + " " + read.get());
            }
        }
    }

    static void waits() throws Exception {
        List<Pipe> kept = new ArrayList<>();
        blocked("pipe read", () -> { kept.add(Pipe.open()); return kept.getLast().source(); }, c -> c.read(ByteBuffer.allocate(1)));
        blocked("accept", () -> ServerSocketChannel.open().bind(LOOPBACK), ServerSocketChannel::accept);
        blocked("receive", () -> DatagramChannel.open().bind(LOOPBACK), c -> c.receive(ByteBuffer.allocate(1)));
        try (var server = ServerSocketChannel.open().bind(LOOPBACK)) {
            blocked("socket read", () -> SocketChannel.open(server.getLocalAddress()), c -> c.read(ByteBuffer.allocate(1)));
            blocked("socket write", () -> SocketChannel.open(server.getLocalAddress()), c -> { while (true) c.write(ByteBuffer.allocate(1 << 20)); });
        }
    }
}
