import java.io.*;
import java.lang.management.ManagementFactory;
import java.net.NetworkInterface;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

/** Leans on the kernel: "features" uses what it may lack, "deadlock" its locks, and "threads" all the tasks that it grants. */
public class Kernel {
    static FileChannel open(String name) throws IOException {
        return FileChannel.open(Path.of(name), StandardOpenOption.WRITE, StandardOpenOption.CREATE);
    }

    /** Two VMs each take one lock and then want the other's. The second to ask is refused, and so ends. */
    static void deadlock(String own, String other) throws Exception {
        try (var held = open(own); var wanted = open(other)) {
            held.lock();
            Files.createFile(Path.of(own + ".held"));
            while (!Files.exists(Path.of(other + ".held"))) Thread.sleep(1);
            wanted.lock();
        } catch (IOException e) {
            System.out.println(e);
        }
    }

    static void threads() throws Exception {
        new ProcessBuilder("mkfifo", "pipe").start().waitFor();
        var children = new ArrayList<Process>();
        try {
            while (true) children.add(new ProcessBuilder("cat").start());
        } catch (IOException e) {
            System.out.println(children.size() + " children, then " + e.getMessage());
        }
        var refused = new CompletableFuture<Throwable>();
        var done = new CountDownLatch(100);
        for (int i = 0; i < 100; i++) {
            String name = "file" + i;
            Thread.ofPlatform().daemon().start(() -> {
                ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
                try (var out = new FileOutputStream(name)) {
                    out.write(new byte[10_000]);
                    out.getFD().sync();
                    done.countDown();
                    new FileInputStream("pipe");
                } catch (IOException | OutOfMemoryError e) {
                    refused.complete(e);
                }
            });
        }
        done.await();
        System.out.println(refused.get());
        for (Process child : children) child.getOutputStream().close();
        for (Process child : children) child.waitFor();
        System.out.println("went on");
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "deadlock" -> deadlock(args[1], args[2]);
            case "threads" -> threads();
            default -> {
                Path file = Files.writeString(Path.of("file"), "abc");
                System.out.println(Files.size(file) + " " + open("file").tryLock().isValid() + " " + NetworkInterface.getByName("lo").isLoopback());
            }
        }
    }
}
