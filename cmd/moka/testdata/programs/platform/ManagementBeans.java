// flags: -Xmx64m -Dmarker=1
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.*;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.NotificationEmitter;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;

/* The beans that libraries read in passing. Figures differ between VMs, so this prints how they must relate. */
public class ManagementBeans {
    static byte[] kept;

    static void show(String what, Object... values) { System.out.println(what + " " + Arrays.toString(values)); }

    public static void main(String[] args) throws Exception {
        runtime();
        memory();
        notifications();
        system();
        threads();
        deadlocks();
        var server = ManagementFactory.getPlatformMBeanServer();
        show("server", server.getAttribute(new ObjectName("java.lang:type=Runtime"), "SpecVersion"),
                server.isRegistered(new ObjectName("java.lang:type=Memory")));
    }

    static void runtime() {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        long age = System.currentTimeMillis() - runtime.getStartTime();
        show("runtime", runtime.getPid() == ProcessHandle.current().pid(), age >= 0 && age < 600_000, runtime.getUptime() > 0);
        show("arguments", runtime.getInputArguments().stream().filter(a -> a.startsWith("-D") || a.startsWith("-Xmx")).toList());
        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        long before = classes.getTotalLoadedClassCount();
        new Object() {};
        show("classes", before > 400, classes.getTotalLoadedClassCount() > before, classes.isVerbose());
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        show("compiler", compiler == null || compiler.getTotalCompilationTime() >= 0);
        var diagnostic = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        var option = diagnostic.getVMOption("MaxHeapSize");
        show("options", option.getValue(), option.getOrigin(), diagnostic.getVMOption("UseCompressedOops").getValue(),
                diagnostic.getVMOption("ObjectAlignmentInBytes").getValue());
        try {
            diagnostic.getVMOption("NoSuchFlag");
        } catch (IllegalArgumentException e) {
            show("unknown", e.getMessage());
        }
    }

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }

    static void memory() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        long before = collections();
        kept = new byte[8 << 20];
        memory.gc();
        MemoryUsage heap = memory.getHeapMemoryUsage();
        show("heap", heap.getUsed() >= kept.length, heap.getMax() <= 64 << 20, memory.getNonHeapMemoryUsage().getUsed() > 0, collections() > before);
        long used = 0;
        boolean consistent = true;
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            consistent &= pool.getUsage().getUsed() <= pool.getPeakUsage().getUsed() && pool.getMemoryManagerNames().length > 0;
            if (pool.getType() == MemoryType.HEAP) used += pool.getCollectionUsage().getUsed();
        }
        for (MemoryManagerMXBean manager : ManagementFactory.getMemoryManagerMXBeans()) consistent &= manager.getMemoryPoolNames().length > 0;
        show("pools", consistent, used >= kept.length);
    }

    static void notifications() throws InterruptedException {
        var heard = new java.util.concurrent.LinkedBlockingQueue<GarbageCollectionNotificationInfo>();
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector).addNotificationListener(
                    (notification, handback) -> heard.add(GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData())), null, null);
        }
        System.gc();
        GarbageCollectionNotificationInfo info;
        do info = heard.take(); while (!info.getGcAction().equals("end of major GC"));
        long used = info.getGcInfo().getMemoryUsageAfterGc().values().stream().mapToLong(MemoryUsage::getUsed).sum();
        show("notified", info.getGcCause(), info.getGcInfo().getDuration() >= 0, used >= kept.length);
        show("threads of a collection", (Integer) info.getGcInfo().get("GcThreadCount") > 0);
    }

    static void system() {
        var os = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        show("system", os.getAvailableProcessors() == Runtime.getRuntime().availableProcessors(), os.getProcessCpuTime() > 0,
                os.getTotalMemorySize() >= os.getFreeMemorySize(), os.getCommittedVirtualMemorySize() > 0,
                os.getOpenFileDescriptorCount() >= 3, os.getMaxFileDescriptorCount() > 3,
                os.getCpuLoad() <= 1, os.getProcessCpuLoad() <= 1, os.getSystemLoadAverage() >= 0);
    }

    static Thread started(String name, Runnable body, Thread.State state) throws InterruptedException {
        Thread thread = Thread.ofPlatform().daemon().name(name).start(body);
        while (thread.getState() != state) Thread.sleep(1);
        return thread;
    }

    static void await(CountDownLatch latch) {
        latch.countDown();
        while (latch.getCount() > 0) Thread.yield();
    }

    static void threads() throws InterruptedException {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        int live = threads.getThreadCount(), daemons = threads.getDaemonThreadCount();
        long total = threads.getTotalStartedThreadCount();
        StringBuilder lock = new StringBuilder();
        Thread blocked;
        synchronized (lock) {
            blocked = started("blocked", () -> { synchronized (lock) { lock.append('x'); } }, Thread.State.BLOCKED);
            show("counts", threads.getThreadCount() - live, threads.getDaemonThreadCount() - daemons,
                    threads.getTotalStartedThreadCount() - total, threads.getPeakThreadCount() > live);
            ThreadInfo info = threads.getThreadInfo(blocked.threadId(), 1);
            show("blocked", info.getThreadName(), info.getThreadState(), info.getLockInfo().getClassName(), info.getLockOwnerName(),
                    info.getStackTrace()[0].getMethodName().startsWith("lambda$threads"));
            for (ThreadInfo each : threads.dumpAllThreads(threads.isObjectMonitorUsageSupported(), false)) {
                if (each.getThreadName().equals("main")) show("main holds", each.getLockedMonitors()[0].getClassName());
            }
        }
        blocked.join();
        show("ended", threads.getThreadInfo(blocked.threadId()), threads.findDeadlockedThreads());
        try {
            threads.getThreadInfo(new long[] {0}, true, true);
        } catch (IllegalArgumentException e) {
            show("bad id", e.getMessage());
        }
    }

    static void deadlocks() throws InterruptedException {
        Object monitor = new Object();
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch both = new CountDownLatch(2);
        Thread.ofPlatform().daemon().name("one").start(() -> { synchronized (monitor) { await(both); lock.lock(); } });
        Thread.ofPlatform().daemon().name("two").start(() -> { lock.lock(); await(both); synchronized (monitor) { lock.unlock(); } });
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long[] ids;
        while ((ids = threads.findDeadlockedThreads()) == null) Thread.sleep(5);
        show("deadlock", Arrays.stream(threads.getThreadInfo(ids)).map(i -> i.getThreadName() + " waits for " + i.getLockOwnerName()).sorted().toList(),
                threads.findMonitorDeadlockedThreads());
        show("synchronizers", Arrays.stream(threads.getThreadInfo(ids, false, true)).flatMap(i -> Arrays.stream(i.getLockedSynchronizers())).map(LockInfo::getClassName).toList());
    }
}
