// flags: -XX:+UnlockDiagnosticVMOptions -XX:+ShowHiddenFrames -XX:MaxMetaspaceSize=96m
import java.lang.management.ManagementFactory;
import java.util.function.Supplier;

/** Flags whose effect a program can see: a lambda's own class is in every kind of stack trace, and the limit in its pool. */
public class ShownHiddenFrames {
    public static void main(String[] args) {
        Supplier<Throwable> thrown = Throwable::new;
        System.out.println(thrown.get().getStackTrace()[0].getMethodName());

        Supplier<String> walked = () -> StackWalker.getInstance().walk(s -> s.skip(1).findFirst()).get().getMethodName();
        System.out.println(walked.get());

        Supplier<StackTraceElement[]> dumped = () -> Thread.getAllStackTraces().get(Thread.currentThread());
        StackTraceElement[] frames = dumped.get();
        System.out.println(frames[frames.length - 2].getMethodName());

        for (var pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getName().equals("Metaspace")) System.out.println(pool.getUsage().getMax());
        }
    }
}
