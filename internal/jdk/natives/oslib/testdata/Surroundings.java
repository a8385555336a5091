import java.io.*;
import java.net.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

/** Reports what it sees of its surroundings, then leaves files open and threads blocked. */
public class Surroundings {
    static class Slow {
        static { leave(Slow::new); new Semaphore(0).acquireUninterruptibly(); }
    }

    static final List<Object> kept = new ArrayList<>();

    static void leave(Callable<?> task) { Thread.ofPlatform().daemon().start(new FutureTask<>(task)); }

    public static void main(String[] args) throws Exception {
        try (var out = new FileOutputStream("input")) { System.in.transferTo(out); }
        System.out.println(Files.readString(Path.of("input")) + " " + Arrays.toString(new File(".").list()));
        System.out.println(System.getProperty("user.dir") + " " + System.getenv("NAME") + " " + TimeZone.getDefault().getID());
        new ProcessBuilder("/bin/sh", "-c", "echo $NAME *").inheritIO().start().waitFor();

        FileChannel file = FileChannel.open(Path.of("input"));
        kept.addAll(List.of(file, file.map(FileChannel.MapMode.READ_ONLY, 0, 1), Files.newDirectoryStream(Path.of("."))));
        leave(Slow::new);
        leave(new ServerSocket(0, 1, InetAddress.getLoopbackAddress())::accept);
        leave(Selector.open()::select);
        leave(FileSystems.getDefault().newWatchService()::take);
        Process child = new ProcessBuilder("/bin/cat").start();
        kept.add(child);
        leave(child.getInputStream()::read);
        Thread.sleep(50);
    }
}
