// Prints the peak memory, with page tables, of a process in which many virtual threads sleep.
import java.nio.file.*;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;

public class Sleepers {
    public static void main(String[] args) throws Exception {
        int count = args.length > 0 ? Integer.parseInt(args[0]) : 100_000;
        CountDownLatch started = new CountDownLatch(count);
        long start = System.nanoTime();
        for (int i = 0; i < count; i++) Thread.startVirtualThread(() -> {
            started.countDown();
            try { Thread.sleep(Duration.ofHours(1)); } catch (InterruptedException e) { throw new IllegalStateException(e); }
        });
        started.await();
        long millis = (System.nanoTime() - start) / 1_000_000, kilobytes = 0;
        Thread.sleep(200);
        for (String line : Files.readAllLines(Path.of("/proc/self/status")))
            if (line.startsWith("VmHWM") || line.startsWith("VmPTE")) kilobytes += Long.parseLong(line.replaceAll("\\D", ""));
        System.out.println(count + " threads, started in " + millis + " ms, take " + (kilobytes >> 10) + " MB");
    }
}
