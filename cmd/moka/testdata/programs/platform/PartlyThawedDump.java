// Covers the thread dump of a virtual thread whose older frames, and the locks that they have taken, are frozen.
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.HotSpotDiagnosticMXBean.ThreadDumpFormat;
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.locks.LockSupport;

public class PartlyThawedDump {
    static volatile boolean spinning;

    static void descend(int depth) {
        if (depth == 0) {
            Thread.yield();
            for (spinning = true; spinning; ) Thread.onSpinWait();
            LockSupport.park();
        } else if (depth % 100 == 0) {
            synchronized (new BitSet()) { descend(depth - 1); }
        } else {
            descend(depth - 1);
        }
    }

    /** Prints how many of the frames come before each lock, and how many there are. */
    static void dump(String state) throws Exception {
        Path file = Files.createTempDirectory("dump").resolve("threads.txt");
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpThreads(file.toString(), ThreadDumpFormat.TEXT_PLAIN);
        int frames = 0;
        List<Integer> locks = new ArrayList<>();
        for (String line : Files.readAllLines(file)) {
            if (line.contains("PartlyThawedDump.descend")) frames++;
            if (line.contains("locked <java.util.BitSet")) locks.add(frames);
        }
        Files.delete(file);
        Files.delete(file.getParent());
        System.out.println(state + " with locks at " + locks + " of " + frames);
    }

    public static void main(String[] args) throws Exception {
        Thread thread = Thread.startVirtualThread(() -> descend(350));
        while (!spinning) Thread.sleep(1);
        dump("running");
        spinning = false;
        while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        dump("parked");
        LockSupport.unpark(thread);
        thread.join();
    }
}
