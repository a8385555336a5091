// What small native methods give at their edges.
import java.io.*;
import java.net.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;

public class SystemDetails {
    static void show(String name, Callable<?> call) {
        try { System.out.println(name + ": " + call.call()); } catch (Exception e) { System.out.println(name + ": " + e); }
    }

    /** Threads write records through one stream. Each must arrive in one piece. */
    static boolean wholeRecords(File file, boolean append, int size) throws Exception {
        file.delete();
        try (var out = new FileOutputStream(file, append)) {
            var writers = IntStream.rangeClosed(1, 4).mapToObj(id -> Thread.ofPlatform().start(() -> {
                byte[] record = new byte[size];
                Arrays.fill(record, (byte) id);
                try { for (int i = 0; i < 3; i++) out.write(record); } catch (IOException e) { throw new UncheckedIOException(e); }
            })).toList();
            for (Thread writer : writers) writer.join();
        }
        try (var in = new FileInputStream(file)) {
            byte[] record = new byte[size], expected = new byte[size];
            for (int i = 0; i < 12; i++) {
                if (in.read(record) != size) return false;
                Arrays.fill(expected, record[0]);
                if (record[0] == 0 || !Arrays.equals(record, expected)) return false;
            }
            return in.read(record) == -1;
        }
    }

    static String info(String... command) throws Exception {
        Process child = new ProcessBuilder(command).start();
        child.getInputStream().read();
        var info = child.info();
        child.destroy();
        String line = info.commandLine().orElseThrow();
        return info.arguments().map(Arrays::toString) + ", " + (line.length() > 1000 ? line.substring(0, 20) : "short");
    }

    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory("details");
        File file = folder.resolve("file").toFile();
        for (int size : new int[] {300_000, 1_500_000}) {
            show("device", () -> { try (var in = new FileInputStream("/dev/urandom")) { return in.read(new byte[size]); } });
            show("appended", () -> wholeRecords(file, true, size));
            show("shared", () -> wholeRecords(file, false, size));
        }
        show("past the end", () -> {
            try (var in = new RandomAccessFile(file, "r")) {
                in.seek(in.length() - 1_200_000);
                return in.read(new byte[2 << 20]) + " " + (in.length() - in.getFilePointer());
            }
        });
        show("full", () -> { try (var out = new FileOutputStream("/dev/full")) { out.write(new byte[2 << 20]); return "written"; } });
        show("skip", () -> { try (var in = new FileInputStream("/dev/zero")) { return in.skip(10) + " " + in.available(); } });
        var closed = new FileInputStream(file);
        closed.close();
        show("closed skip", () -> closed.skip(1));
        show("closed read", closed::readAllBytes);
        show("closed available", closed::available);
        show("lone surrogate", () -> {
            try { return new FileInputStream("/\ud800"); } catch (FileNotFoundException e) { return (int) e.getMessage().charAt(1); }
        });

        File loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop")).toFile();
        show("loop", () -> loop.getCanonicalFile().getName());
        show("below a loop", () -> new File(loop, "x").getCanonicalPath());
        show("below a long name", () -> new File("/" + "n".repeat(300), "x").getCanonicalPath());
        show("below a file", () -> new File(file, "x/../y").getCanonicalFile().getName());

        show("arguments", () -> info("sh", "-c", "echo; read x", "a", "", "b"));
        show("no arguments", () -> {
            Process cat = new ProcessBuilder("cat").start();
            cat.getOutputStream().write(0);
            cat.getOutputStream().flush();
            cat.getInputStream().read();
            try { return cat.info().arguments().map(Arrays::toString); } finally { cat.destroy(); }
        });
        show("long arguments", () -> info("sh", "-c", "echo; read x", "a".repeat(100_000)));
        show("files of a child", () -> new ProcessBuilder("sh", "-c", "test $(ulimit -Sn) = $(ulimit -Hn)").start().waitFor());

        var loopback = NetworkInterface.getByInetAddress(InetAddress.getLoopbackAddress());
        show("loopback", () -> loopback.isUp() + " " + loopback.isLoopback() + " " + loopback.getHardwareAddress());
        show("other scope", () -> NetworkInterface.getByInetAddress(Inet6Address.getByAddress(null, InetAddress.getByName("::1").getAddress(), 9999)));
        show("broadcast bind", () -> {
            try (var channel = DatagramChannel.open(StandardProtocolFamily.INET)) { return channel.bind(new InetSocketAddress("127.0.0.255", 0)).isOpen(); }
        });
        file.delete();
        loop.delete();
        Files.delete(folder);
    }
}
