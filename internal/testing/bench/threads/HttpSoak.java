// Loads the JDK's HTTP server over loopback, and fails on any error or if the process keeps growing.
// Usage: java HttpSoak.java SECONDS platform|virtual
import com.sun.net.httpserver.*;
import java.io.*;
import java.net.*;
import java.net.http.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

public class HttpSoak {
    static final int CLIENTS = 32, REPORTS = 20;
    static final LongAdder requests = new LongAdder(), errors = new LongAdder();
    static final Map<String, byte[]> store = new ConcurrentHashMap<>();
    static volatile boolean over;

    static void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            String key = exchange.getRequestURI().getPath();
            if (exchange.getRequestMethod().equals("PUT")) {
                store.put(key, exchange.getRequestBody().readAllBytes());
                exchange.sendResponseHeaders(204, -1);
                return;
            }
            byte[] value = store.get(key);
            exchange.sendResponseHeaders(200, value.length % 2 == 0 ? value.length : 0); // zero asks for chunks
            exchange.getResponseBody().write(value);
        }
    }

    /** Stores values and reads them back, mostly over kept connections and now and then over a new one. */
    static void visit(HttpClient client, URI base, int user) {
        for (Random random = new Random(user); !over; ) {
            URI uri = base.resolve(user + "/" + random.nextInt(16));
            byte[] value = new byte[1 + random.nextInt(random.nextInt(10) == 0 ? 100_000 : 2_000)];
            random.nextBytes(value);
            try {
                client.send(HttpRequest.newBuilder(uri).PUT(HttpRequest.BodyPublishers.ofByteArray(value)).build(), HttpResponse.BodyHandlers.discarding());
                byte[] read = random.nextInt(40) == 0 ? fetchOnce(uri) : client.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofByteArray()).body();
                if (!Arrays.equals(read, value)) throw new IOException(uri + " gave " + read.length + " wrong bytes");
                requests.add(2);
            } catch (IOException | InterruptedException e) {
                errors.increment();
                e.printStackTrace();
            }
        }
    }

    static byte[] fetchOnce(URI uri) throws IOException {
        URLConnection connection = uri.toURL().openConnection(Proxy.NO_PROXY);
        connection.setRequestProperty("Connection", "close");
        try (InputStream in = connection.getInputStream()) { return in.readAllBytes(); }
    }

    static long status(String name) throws IOException {
        try (var lines = Files.lines(Path.of("/proc/self/status"))) {
            return Long.parseLong(lines.filter(line -> line.startsWith(name + ":")).findAny().orElseThrow().replaceAll("\\D", ""));
        }
    }

    public static void main(String[] args) throws Exception {
        long period = Long.parseLong(args[0]) * 1000 / REPORTS;
        ExecutorService threads = args[1].equals("virtual") ? Executors.newVirtualThreadPerTaskExecutor() : Executors.newCachedThreadPool();
        System.setProperty("sun.net.httpserver.nodelay", "true");
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 128, "/", HttpSoak::serve);
        server.setExecutor(threads);
        server.start();
        URI base = new URI("http", null, server.getAddress().getHostString(), server.getAddress().getPort(), "/", null, null);
        HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).proxy(HttpClient.Builder.NO_PROXY).executor(threads).build();
        List<Future<?>> users = new ArrayList<>();
        for (int i = 0; i < CLIENTS; i++) { int user = i; users.add(threads.submit(() -> visit(client, base, user))); }

        long[] resident = new long[REPORTS];
        System.out.println("seconds  requests/s  resident MB  kernel threads  descriptors  errors");
        for (int i = 0; i < REPORTS; i++) {
            Thread.sleep(period);
            resident[i] = status("VmRSS") >> 10;
            System.out.printf("%7d %11d %12d %15d %12d %7d%n", (i + 1) * period / 1000, requests.sumThenReset() * 1000 / period,
                    resident[i], status("Threads"), new File("/proc/self/fd").list().length, errors.sum());
        }
        over = true;
        for (Future<?> user : users) user.get(30, TimeUnit.SECONDS);
        long middle = Arrays.stream(resident, REPORTS / 4, REPORTS / 2).max().orElseThrow();
        long end = Arrays.stream(resident, REPORTS * 3 / 4, REPORTS).max().orElseThrow();
        boolean passed = errors.sum() == 0 && end <= middle * 1.1;
        System.out.printf("%s: %d errors, %d MB in the second quarter and %d MB in the last%n", passed ? "passed" : "FAILED", errors.sum(), middle, end);
        System.exit(passed ? 0 : 1);
    }
}
