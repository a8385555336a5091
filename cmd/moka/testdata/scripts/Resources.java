import java.io.*;
import java.lang.foreign.Arena;
import java.net.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

/** Uses up the resource that its argument names, and shows that the program goes on. */
public class Resources {
    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "threads" -> threads();
            case "readers" -> readers();
            case "descriptors" -> descriptors();
            case "memory" -> memory();
            case "commit" -> commit();
            case "end" -> endWithNoMemory();
            case "pipe" -> pipe();
            case "closed" -> closed();
            case "classes" -> classes(args[1].charAt(0), Integer.parseInt(args[2]));
            case "hot" -> hot();
            default -> throw new IllegalArgumentException(args[0]);
        }
        System.err.println("went on");
    }

    static void threads() throws Exception {
        var release = new CountDownLatch(1);
        var started = new ArrayList<Thread>();
        try {
            while (true) {
                var thread = new Thread(() -> {
                    try {
                        release.await();
                    } catch (InterruptedException e) {
                        throw new AssertionError(e);
                    }
                });
                thread.start();
                started.add(thread);
            }
        } catch (OutOfMemoryError e) {
            System.err.println(e);
        }
        System.gc();
        hot();
        release.countDown();
        for (Thread thread : started) thread.join();
    }

    /** Threads that wait for input need no system thread each, and each still gets its own input, timeout or close. */
    static void readers() throws Exception {
        int count = 300;
        var loopback = InetAddress.getLoopbackAddress();
        var outcomes = new ConcurrentSkipListMap<String, Integer>();
        var threads = new ArrayList<Thread>();
        var near = new ArrayList<Socket>();
        var far = new ArrayList<Socket>();
        try (var server = new ServerSocket(0, 10, loopback)) {
            for (int i = 0; i < count; i++) {
                var socket = new Socket(loopback, server.getLocalPort());
                socket.setSoTimeout(i % 3 == 0 ? 300 : 0);
                near.add(socket);
                far.add(server.accept());
                threads.add(Thread.ofPlatform().start(() -> outcomes.merge(read(socket), 1, Integer::sum)));
            }
        }
        for (int i = 0; i < count; i += 3) threads.get(i).join();
        System.err.println("system threads: " + (new File("/proc/self/task").list().length < count / 2 ? "few" : "many"));
        for (int i = 1; i < count; i += 3) {
            far.get(i).getOutputStream().write(7);
            near.get(i + 1).close();
        }
        for (Thread thread : threads) thread.join();
        System.err.println(outcomes);
    }

    static String read(Socket socket) {
        try {
            return "read " + socket.getInputStream().read();
        } catch (IOException e) {
            return e.getMessage();
        }
    }

    static void descriptors() throws Exception {
        var loopback = InetAddress.getLoopbackAddress();
        var server = new ServerSocket(0, 1, loopback);
        var near = new Socket(loopback, server.getLocalPort());
        var far = server.accept();
        Selector.open().close();
        new ProcessBuilder("true").inheritIO().start().waitFor(); // pipes would be closed later, by another thread
        List<Callable<Object>> uses = List.of(() -> FileChannel.open(Path.of("/dev/null")), SocketChannel::open, Pipe::open, Selector::open,
                () -> new ProcessBuilder("true").start());
        Runnable answer = () -> {
            try {
                Thread.sleep(50);
                far.getOutputStream().write(7);
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        };
        var open = new ArrayList<InputStream>();
        try {
            while (true) open.add(new FileInputStream("/dev/null"));
        } catch (FileNotFoundException e) {
            System.err.println(e);
        }
        var opened = new ArrayList<Object>();
        for (var use : uses) {
            try {
                while (true) opened.add(use.call()); // another thread may have given a descriptor back
            } catch (IOException e) {
                System.err.println(e.getClass().getName() + " " + e.getMessage().contains("Too many open files"));
            }
        }
        new Thread(answer).start();
        System.err.println(read(near));
        hot();
        for (InputStream in : open) in.close();
        Pipe.open();
    }

    static void memory() throws Exception {
        var kept = new ArrayList<Object>();
        try (var file = new RandomAccessFile("sparse", "rw")) {
            while (true) kept.add(file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 1 << 26));
        } catch (IOException e) {
            System.err.println(e);
        }
        try {
            while (true) kept.add(ByteBuffer.allocateDirect(1 << 27));
        } catch (OutOfMemoryError e) {
            System.err.println(e.getClass().getName());
        }
        System.gc();
        hot();
    }

    /** Each kind of use gets a good share of the memory, which the one before has given back. */
    static void commit() throws Exception {
        var kept = new LinkedList<Object>();
        exhaust("small objects", 1 << 10, () -> kept.add(new byte[1 << 10]), kept::clear);
        exhaust("arrays", 1 << 20, () -> kept.add(new byte[1 << 20]), kept::clear);
        var arena = Arena.ofConfined();
        exhaust("native memory", 1 << 16, () -> arena.allocate(1 << 16), arena::close);
        var release = new Semaphore(0);
        var threads = new ArrayList<Thread>();
        exhaust("threads", 1 << 20, () -> threads.add(Thread.ofPlatform().start(release::acquireUninterruptibly)), () -> release.release(threads.size()));
        for (Thread thread : threads) thread.join();
        exhaust("arrays", 1 << 20, () -> kept.add(new byte[1 << 20]), kept::clear);
        hot();
    }

    /** Leaves no memory for another stack, and has a second thread be the last to end, with a small one. */
    static void endWithNoMemory() {
        Thread main = Thread.currentThread();
        var never = new Semaphore(0);
        Thread.ofPlatform().stackSize(256 << 10).start(() -> {
            while (main.isAlive()) Thread.yield();
            try {
                while (true) Thread.ofPlatform().daemon().start(never::acquireUninterruptibly);
            } catch (OutOfMemoryError e) {
                System.err.println("full");
            }
        });
    }

    static void exhaust(String what, long step, Runnable take, Runnable giveBack) {
        long taken = 0;
        try {
            for (; ; taken += step) take.run();
        } catch (OutOfMemoryError e) {
            giveBack.run();
            System.gc();
            System.err.println(what + ": " + (taken > 50 << 20 ? e.getMessage() : "only " + taken + " bytes"));
        }
    }

    static void pipe() {
        while (!System.out.checkError()) System.out.println("more");
        hot();
        closed();
    }

    static void closed() {
        try {
            new FileOutputStream(FileDescriptor.out).write(1);
        } catch (IOException e) {
            System.err.println(e);
        }
    }

    /** Defines classes that stay alive, each with that many static fields of a type. */
    static void classes(char type, int fields) throws Exception {
        var bytes = new ByteArrayOutputStream();
        var out = new DataOutputStream(bytes);
        out.writeLong(0xCAFEBABE_0000_0034L);
        out.writeShort(6 + fields);
        for (String text : List.of("Wide", "java/lang/Object", type == 'L' ? "Ljava/lang/Object;" : "" + type)) {
            out.write(1);
            out.writeUTF(text);
        }
        out.write(new byte[] {7, 0, 1, 7, 0, 2});
        for (int i = 0; i < fields; i++) {
            out.write(1);
            out.writeUTF("f" + i);
        }
        for (int word : new int[] {0x21, 4, 5, 0, fields}) out.writeShort(word);
        for (int i = 0; i < fields; i++) {
            for (int word : new int[] {8, 6 + i, 3, 0}) out.writeShort(word);
        }
        out.writeInt(0);
        byte[] file = bytes.toByteArray();
        class Loader extends ClassLoader {
            Class<?> define() {
                return defineClass("Wide", file, 0, file.length);
            }
        }
        var kept = new ArrayList<Class<?>>();
        try {
            while (true) kept.add(new Loader().define());
        } catch (OutOfMemoryError e) {
            kept.clear();
            System.err.println(e);
        }
        new Loader().define();
    }

    static void hot() {
        var counts = new TreeMap<String, Integer>();
        for (int i = 0; i < 30_000; i++) counts.merge("key " + i % 3, i, (a, b) -> a + b);
        System.err.println(counts);
    }
}
