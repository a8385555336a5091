// Closing a stream or a channel while calls on it are in progress. None may hang, or reach the file that gets its number next.
import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

public class CloseWhileBlocked {
    static Path folder;

    /** Starts a call, and returns once it is in a native method of that name. */
    static Future<Object> blocked(String method, Callable<Object> call) throws Exception {
        var result = new FutureTask<Object>(() -> {
            try { return call.call(); } catch (IOException e) { return e.toString(); }
        });
        Thread thread = Thread.ofPlatform().daemon().start(result);
        for (int seen = 0; seen < 3; Thread.sleep(1)) {
            var stack = thread.getStackTrace();
            seen = stack.length > 0 && stack[0].isNativeMethod() && stack[0].getMethodName().startsWith(method) ? seen + 1 : 0;
            if (result.isDone()) throw new AssertionError("it did not block: " + result.get());
        }
        return result;
    }

    /** Takes the numbers that are free, and tells later whether anybody has touched those files. */
    static class Bystanders {
        final List<RandomAccessFile> files = new ArrayList<>();

        Bystanders() throws IOException {
            Path path = Files.writeString(folder.resolve("bystander"), "unrelated");
            while (files.size() < 8) files.add(new RandomAccessFile(path.toFile(), "rw"));
        }

        boolean untouched() throws IOException {
            boolean untouched = true;
            for (var file : files) try (file) { untouched &= file.getFilePointer() == 0; }
            return untouched;
        }
    }

    static File namedPipe(String name) throws Exception {
        File pipe = folder.resolve(name).toFile();
        new ProcessBuilder("mkfifo", pipe.getPath()).start().waitFor();
        return pipe;
    }

    static void streamsGoOnWithTheirFile() throws Exception {
        File pipe = namedPipe("streams");
        var opening = blocked("open", () -> new FileInputStream(pipe));
        var out = new FileOutputStream(pipe);
        var in = (InputStream) opening.get();
        var read = blocked("read", in::read);
        in.close();
        var bystanders = new Bystanders();
        out.write(42);
        System.out.println("read " + read.get() + ", " + bystanders.untouched());
        out.close();

        opening = blocked("open", () -> new FileOutputStream(pipe));
        in = new FileInputStream(pipe);
        var writer = (OutputStream) opening.get();
        var write = blocked("write", () -> { writer.write(new byte[3 << 20]); return "all"; });
        int first = in.read(new byte[1]);
        writer.close();
        bystanders = new Bystanders();
        long rest = in.transferTo(OutputStream.nullOutputStream());
        System.out.println("wrote " + write.get() + ", " + (first + rest) + ", " + bystanders.untouched());
    }

    /** More readers than may wait in the kernel. */
    static void destroyedChildren() throws Exception {
        var reads = new LinkedHashMap<Process, Future<Object>>();
        while (reads.size() < 24) {
            Process child = new ProcessBuilder("cat").start();
            reads.put(child, blocked("read", child.getInputStream()::read));
        }
        reads.keySet().forEach(Process::destroy);
        var bystanders = new Bystanders();
        var ends = new HashSet<Object>();
        for (var read : reads.values()) ends.add(read.get());
        System.out.println("children " + ends + ", " + bystanders.untouched());
    }

    static void ended(String name, Closeable channel, String method, Callable<Object> call) throws Exception {
        var result = blocked(method, call);
        channel.close();
        var bystanders = new Bystanders();
        System.out.println(name + " " + result.get() + ", " + bystanders.untouched());
    }

    static void channelsEndTheirCalls() throws Exception {
        var loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        var server = ServerSocketChannel.open().bind(loopback);
        var client = SocketChannel.open(server.getLocalAddress());
        var peer = server.accept();
        ended("socket", client, "read", () -> client.read(ByteBuffer.allocate(1)));
        ended("server", server, "accept", server::accept);
        peer.close();
        var datagrams = DatagramChannel.open().bind(loopback);
        ended("datagram", datagrams, "receive", () -> datagrams.receive(ByteBuffer.allocate(1)));
        var pipe = Pipe.open();
        ended("pipe", pipe.source(), "read", () -> pipe.source().read(ByteBuffer.allocate(1)));
        var selector = Selector.open();
        ended("selector", selector, "wait", selector::select);
        var file = FileChannel.open(namedPipe("channel").toPath(), StandardOpenOption.READ, StandardOpenOption.WRITE);
        ended("file", file, "read", () -> file.read(ByteBuffer.allocate(1)));
    }

    /** Each thread opens a file of its own letter, and closes it while the others read it. */
    static void callsThatAreAboutToStart() throws Exception {
        var streams = new java.util.concurrent.atomic.AtomicReferenceArray<InputStream>(4);
        var strangers = new java.util.concurrent.atomic.LongAdder();
        try (var threads = Executors.newFixedThreadPool(4)) {
            for (int i = 0; i < 4; i++) {
                int own = i;
                File file = Files.writeString(folder.resolve("letter" + i), String.valueOf(i).repeat(100)).toFile();
                threads.submit(() -> {
                    for (int round = 0; round < 3000; round++) try (var in = new FileInputStream(file)) {
                        streams.set(own, in);
                        for (int other = 0; other < 4; other++) try {
                            int letter = streams.get(other) == null ? -1 : streams.get(other).read();
                            if (letter >= 0 && letter != '0' + other) strangers.increment();
                        } catch (IOException closed) {}
                    }
                    return null;
                });
            }
        }
        System.out.println("bytes of another file " + strangers);
    }

    public static void main(String[] args) throws Exception {
        folder = Files.createTempDirectory("close");
        streamsGoOnWithTheirFile();
        destroyedChildren();
        channelsEndTheirCalls();
        callsThatAreAboutToStart();
        for (File file : folder.toFile().listFiles()) file.delete();
        Files.delete(folder);
    }
}
