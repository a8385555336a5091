// Selectors as servers use them: channels leave and come back, are half read, and change their socket.
import java.io.IOException;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.*;
import java.util.concurrent.*;

public class Selectors {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    /** Each worker echoes one byte and gives the channel back, so the rest must be reported again. */
    static void handOver(Thread.Builder selecting) throws Exception {
        final int clients = 8, rounds = 100, size = 5;
        try (var selector = Selector.open();
             var listener = ServerSocketChannel.open().bind(ANY_PORT);
             var workers = Executors.newCachedThreadPool()) {
            var echoes = new ArrayList<Future<Integer>>();
            for (int i = 0; i < clients; i++) {
                var client = new Socket(ANY_PORT.getAddress(), listener.socket().getLocalPort());
                listener.accept().setOption(StandardSocketOptions.TCP_NODELAY, true)
                    .configureBlocking(false).register(selector, SelectionKey.OP_READ);
                echoes.add(workers.submit(() -> {
                    int echoed = 0;
                    try (client) {
                        for (int round = 0; round < rounds; round++) {
                            client.getOutputStream().write(new byte[size]);
                            echoed += client.getInputStream().readNBytes(size).length;
                        }
                    }
                    return echoed;
                }));
            }
            var loop = new FutureTask<>(() -> {
                while (!selector.keys().isEmpty()) {
                    selector.select(key -> {
                        key.interestOps(0);
                        workers.submit(() -> echo(key));
                    });
                }
                return "all closed";
            });
            selecting.start(loop);
            int echoed = 0;
            for (var each : echoes) {
                echoed += each.get();
            }
            System.out.println(echoed + " bytes echoed, " + loop.get());
        }
    }

    static Void echo(SelectionKey key) throws IOException {
        var channel = (SocketChannel) key.channel();
        var one = ByteBuffer.allocate(1);
        int read = channel.read(one);
        if (read < 0) {
            channel.close();
        } else {
            if (read == 0) {
                System.out.println("reported with nothing to read");
            }
            channel.write(one.flip());
            key.interestOps(SelectionKey.OP_READ);
        }
        key.selector().wakeup();
        return null;
    }

    static void wakeUps() throws IOException {
        try (var selector = Selector.open()) {
            selector.wakeup();
            selector.wakeup();
            System.out.println("woken ahead: " + selector.select());
            long start = System.nanoTime();
            selector.select(20);
            System.out.println("only once: " + (System.nanoTime() - start >= 20_000_000));
        }
    }

    /** Disconnecting may put a new socket behind the channel's descriptor. */
    static void disconnecting() throws IOException {
        try (var selector = Selector.open();
             var receiver = DatagramChannel.open().bind(ANY_PORT);
             var sender = DatagramChannel.open().bind(ANY_PORT)) {
            var key = receiver.configureBlocking(false).register(selector, 0);
            for (int round = 0; round < 4; round++) {
                receiver.connect(sender.getLocalAddress()).disconnect();
                key.interestOps(SelectionKey.OP_READ);
                int before = selector.selectNow(ready -> {});
                sender.send(ByteBuffer.allocate(3), receiver.getLocalAddress());
                int after = selector.select(ready -> {});
                System.out.println(before + " then " + after + ", " + (receiver.receive(ByteBuffer.allocate(8)) != null));
                key.interestOps(0);
                selector.selectNow();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        handOver(Thread.ofPlatform());
        handOver(Thread.ofVirtual());
        wakeUps();
        disconnecting();
    }
}
