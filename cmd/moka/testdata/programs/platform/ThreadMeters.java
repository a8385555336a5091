import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** A thread's CPU time and allocation, and the file of dumpThreads. */
public class ThreadMeters {
    static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    static volatile Object sink;
    static volatile boolean done;

    static void allocate() {
        for (int i = 0; i < 20_000; i++) sink = new byte[1000];
        sink = new byte[30_000_000];
    }

    static void park() {
        while (!done) LockSupport.park(new StringBuilder());
    }

    public static void main(String[] args) throws Exception {
        boolean compiles = !System.getProperty("java.vm.info").contains("interpreted");
        System.out.println("a compiler has a bean: " + (compiles == (ManagementFactory.getCompilationMXBean() != null)));
        long began = System.nanoTime(), start = THREADS.getCurrentThreadCpuTime();
        while (THREADS.getCurrentThreadCpuTime() - start < 30_000_000) Thread.yield();
        long busy = THREADS.getCurrentThreadCpuTime();
        System.out.println("no more time than has passed: " + (busy - start <= System.nanoTime() - began + 1_000_000));
        Thread.sleep(200);
        System.out.println("sleep is free: " + (THREADS.getCurrentThreadCpuTime() - busy < 100_000_000));
        System.out.println("user time is a part: " + (THREADS.getCurrentThreadUserTime() <= THREADS.getCurrentThreadCpuTime()));
        THREADS.setThreadCpuTimeEnabled(false);
        System.out.println("switched off: " + THREADS.getCurrentThreadCpuTime());

        long before = THREADS.getCurrentThreadAllocatedBytes(), all = THREADS.getTotalThreadAllocatedBytes();
        allocate();
        System.out.println("own MB: " + (THREADS.getCurrentThreadAllocatedBytes() - before) / 1_000_000);
        Thread other = Thread.ofPlatform().name("other").start(() -> {
            allocate();
            synchronized (THREADS) {
                park();
            }
        });
        Thread virtual = Thread.ofVirtual().name("virtual").start(ThreadMeters::park);
        while (LockSupport.getBlocker(other) == null || virtual.getState() != Thread.State.WAITING) Thread.sleep(1);
        System.out.println("other's MB: " + THREADS.getThreadAllocatedBytes(other.threadId()) / 1_000_000);

        Path folder = Files.createTempDirectory("meters"), file = folder.resolve("threads");
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        for (String name : new String[] {"other", "virtual"}) {
            for (String dump : Files.readString(file).split("\n\n")) {
                if (!dump.contains('"' + name + '"')) continue;
                System.out.println(name + " " + dump.contains(" WAITING ") + " " + dump.contains("ThreadMeters.park(")
                        + " " + dump.contains("parking to wait for <java.lang.StringBuilder") + " " + dump.contains("- locked <com.sun"));
            }
        }
        Files.delete(file);
        Files.delete(folder);
        done = true;
        LockSupport.unpark(other);
        other.join();
        System.out.println("ended: " + THREADS.getThreadAllocatedBytes(other.threadId()) + " " + (THREADS.getTotalThreadAllocatedBytes() - all > 100_000_000));
    }
}
