import java.io.IOException;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.*;
import java.util.concurrent.*;

// Prints the median time, in microseconds, that a thread takes to wake while others compute on every processor.
// java Latency <socket|selector|timer|executor|monitor> <arithmetic|allocation|clock> <busy threads>
public class Latency {
    static final int WARM_UP = 100, SAMPLES = 301;
    static volatile long sink;
    static volatile Object kept;

    interface Task { void run() throws Exception; }

    public static void main(String[] args) throws Exception {
        Task work = work(args[1]), probe = probe(args[0]);
        long expected = args[0].equals("timer") ? 1_000_000 : 0;
        for (int i = Integer.parseInt(args[2]); i > 0; i--) forever(work);
        long[] delays = new long[SAMPLES];
        for (int i = -WARM_UP; i < SAMPLES; i++) {
            Thread.sleep(2);
            long start = System.nanoTime();
            probe.run();
            if (i >= 0) delays[i] = System.nanoTime() - start - expected;
        }
        Arrays.sort(delays);
        System.err.println("median " + delays[SAMPLES / 2] / 1e3);
    }

    static Task work(String kind) {
        return switch (kind) {
            case "arithmetic" -> () -> {
                long x = sink;
                for (int i = 0; i < 10_000; i++) x = x * 6364136223846793005L + (x >>> 7);
                sink = x;
            };
            case "allocation" -> () -> {
                var list = new ArrayList<String>();
                for (int i = 0; i < 1000; i++) list.add(Integer.toString(i));
                kept = list;
            };
            case "clock" -> () -> {
                long sum = 0;
                for (int i = 0; i < 1000; i++) sum += System.nanoTime() + System.identityHashCode(new Object());
                sink = sum;
            };
            default -> throw new IllegalArgumentException(kind);
        };
    }

    static Task probe(String kind) throws IOException {
        return switch (kind) {
            case "socket" -> socketEcho();
            case "selector" -> selectorEcho();
            case "timer" -> () -> Thread.sleep(1);
            case "executor" -> {
                var pool = Executors.newFixedThreadPool(4, Thread.ofPlatform().daemon().factory());
                yield () -> pool.submit(() -> {}).get();
            }
            case "monitor" -> monitorEcho();
            default -> throw new IllegalArgumentException(kind);
        };
    }

    // Each connection has a thread, and all but one are idle.
    static Task socketEcho() throws IOException {
        var server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        var clients = new ArrayList<Socket>();
        for (int i = 0; i <= 40; i++) {
            clients.add(new Socket(server.getInetAddress(), server.getLocalPort()));
            Socket peer = server.accept();
            forever(() -> peer.getOutputStream().write(peer.getInputStream().read()));
        }
        return () -> roundTrip(clients.getLast());
    }

    static Task selectorEcho() throws IOException {
        var server = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        var client = new Socket(server.socket().getInetAddress(), server.socket().getLocalPort());
        SocketChannel peer = server.accept();
        var selector = Selector.open();
        peer.configureBlocking(false).register(selector, SelectionKey.OP_READ);
        var buffer = ByteBuffer.allocateDirect(1);
        forever(() -> {
            selector.select();
            selector.selectedKeys().clear();
            peer.read(buffer.clear());
            peer.write(buffer.flip());
        });
        return () -> roundTrip(client);
    }

    static void roundTrip(Socket socket) throws IOException {
        socket.getOutputStream().write(7);
        if (socket.getInputStream().read() != 7) throw new IOException("wrong echo");
    }

    static Task monitorEcho() {
        boolean[] asked = {false};
        forever(() -> {
            synchronized (asked) {
                while (!asked[0]) asked.wait();
                asked[0] = false;
                asked.notify();
            }
        });
        return () -> {
            synchronized (asked) {
                asked[0] = true;
                asked.notify();
                while (asked[0]) asked.wait();
            }
        };
    }

    static void forever(Task task) {
        Thread.ofPlatform().daemon().start(() -> {
            try {
                while (true) task.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });
    }
}
