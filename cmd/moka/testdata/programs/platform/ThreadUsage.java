// Covers what the management beans say of each thread's CPU time, allocation and delays, and their dumps of virtual threads.
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

public class ThreadUsage {
    static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    static final long MILLI = 1_000_000;
    static volatile Object kept;
    static volatile boolean stop;

    static Thread reaching(Thread.State state, Thread thread) throws Exception {
        while (thread.getState() != state) Thread.sleep(1);
        return thread;
    }

    static void cpuTime() throws Exception {
        System.out.println("cpu " + THREADS.isThreadCpuTimeSupported() + " " + THREADS.isThreadCpuTimeEnabled());
        Thread busy = Thread.ofPlatform().start(() -> { while (!stop) Thread.onSpinWait(); });
        Thread idle = reaching(Thread.State.WAITING, Thread.ofPlatform().start(() -> { while (!stop) LockSupport.park(); }));
        long[] ids = {busy.threadId(), idle.threadId()}, before = THREADS.getThreadCpuTime(ids);
        long start = System.nanoTime(), user = THREADS.getThreadUserTime(ids[0]);
        while (THREADS.getThreadUserTime(ids[0]) - user < 20 * MILLI) Thread.sleep(2);
        long[] after = THREADS.getThreadCpuTime(ids);
        long spent = after[0] - before[0];
        System.out.println("busy " + (spent > 0 && spent < System.nanoTime() - start + 10_000 * MILLI) + " idle " + (after[1] - before[1] < spent / 4));
        stop = true;
        LockSupport.unpark(idle);
        busy.join();
        System.out.println("ended " + THREADS.getThreadCpuTime(ids[0]) + " " + THREADS.getThreadAllocatedBytes(ids[0]));

        long own = THREADS.getCurrentThreadCpuTime();
        while (THREADS.getCurrentThreadCpuTime() - own < 5 * MILLI) kept = new Object();
        own = THREADS.getCurrentThreadCpuTime();
        Thread.sleep(100);
        System.out.println("asleep " + (THREADS.getCurrentThreadCpuTime() - own < 50 * MILLI));
        THREADS.setThreadCpuTimeEnabled(false);
        System.out.println("off " + THREADS.getCurrentThreadCpuTime());
    }

    static void allocation() throws Exception {
        long total = THREADS.getTotalThreadAllocatedBytes(), before = THREADS.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 20_000; i++) kept = new long[126];
        kept = new byte[20 << 20];
        for (int i = 0; i < 100; i++) kept = new byte[10_224];
        long spent = THREADS.getCurrentThreadAllocatedBytes() - before;
        Thread.ofPlatform().start(() -> kept = new byte[10 << 20]).join();
        System.out.println("allocated " + (spent >> 18) + " of " + (THREADS.getTotalThreadAllocatedBytes() - total >> 20));
    }

    static void delays() throws Exception {
        Object lock = new Object();
        System.out.println("untimed " + THREADS.getThreadInfo(Thread.currentThread().threadId()).getBlockedTime());
        THREADS.setThreadContentionMonitoringEnabled(true);
        synchronized (lock) {
            Thread blocked = reaching(Thread.State.BLOCKED, Thread.ofPlatform().start(() -> { synchronized (lock) { kept = null; } }));
            while (THREADS.getThreadInfo(blocked.threadId()).getBlockedTime() < 30) Thread.sleep(5);
            ThreadInfo info = THREADS.getThreadInfo(blocked.threadId());
            System.out.println("blocked " + info.getBlockedCount() + " " + (info.getBlockedTime() >= 30) + " " + info.getWaitedTime());
        }
    }

    static final class Outer {}
    static final class Inner {}

    static void nest(Object outer, Object inner, boolean waits) {
        synchronized (outer) { enter(inner, waits); }
    }

    static void enter(Object inner, boolean waits) {
        synchronized (inner) {
            try { if (waits) inner.wait(); } catch (InterruptedException e) { kept = e; }
        }
    }

    static void dump() throws Exception {
        Object held = new Inner();
        Semaphore none = new Semaphore(0);
        Path file = Files.createTempDirectory("dump").resolve("threads");
        synchronized (held) {
            reaching(Thread.State.BLOCKED, Thread.ofVirtual().name("v-blocked").start(() -> nest(new Outer(), held, false)));
            reaching(Thread.State.WAITING, Thread.ofVirtual().name("v-waiting").start(() -> nest(new Outer(), new Inner(), true)));
            reaching(Thread.State.WAITING, Thread.ofVirtual().name("v-parked").start(none::acquireUninterruptibly));
            Thread.ofVirtual().name("v-running").start(() -> {
                try {
                    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
                } catch (Exception e) { e.printStackTrace(System.out); }
            }).join();
        }
        Arrays.stream(Files.readString(file).split("\n\n")).filter(text -> text.contains("\"v-")).map(text -> text.lines()
                .filter(line -> !line.contains(" at ") || line.contains("ThreadUsage."))
                .map(line -> line.replaceAll("^#\\d+ | \\d{4}-.*|@\\w+|\\(.*|(?<=lambda).*", "").strip()).toList().toString()).sorted().forEach(System.out::println);
        Files.delete(file);
        Files.delete(file.getParent());
    }

    public static void main(String[] args) throws Exception {
        cpuTime();
        allocation();
        delays();
        dump();
    }
}
