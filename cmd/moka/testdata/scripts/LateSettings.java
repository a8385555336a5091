import java.io.*;
import java.lang.invoke.MethodHandles;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.text.DecimalFormatSymbols;
import java.time.*;
import java.time.format.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.jar.*;

/**
 * Takes the steps that its arguments name. A step uses a part of the library, or changes a setting. After each, the
 * program prints the system properties that the library has asked for. Until a step does, it uses no invokedynamic.
 */
public class LateSettings extends Properties {
    static final Set<String> asked = new TreeSet<>();

    @Override
    public String getProperty(String key) {
        if (!isReadAlongTheWay(key)) asked.add(key);
        return super.getProperty(key);
    }

    /** The library first reads these where it happens to need a method handle or a reference queue for itself. */
    static boolean isReadAlongTheWay(String key) {
        return key.startsWith("java.lang.invoke.") || key.startsWith("jdk.internal.lambda.") || key.startsWith("jdk.reflect.")
            || key.equals("jdk.disableSerialConstructorChecks") || key.equals("jdk.preserveScopedValueCache");
    }

    public static void main(String[] steps) throws Exception {
        Properties watched = new LateSettings();
        watched.putAll(System.getProperties());
        System.setProperties(watched);
        for (String step : steps) {
            Object result = take(step);
            System.out.println(String.join(" ", step, String.valueOf(result), asked.toString()));
            asked.clear();
        }
    }

    static Object take(String step) throws Exception {
        int equals = step.indexOf('=');
        if (equals > 0) return System.getProperties().put(step.substring(0, equals), step.substring(equals + 1));
        if (step.startsWith("-")) return System.clearProperty(step.substring(1));
        switch (step) {
            case "german":
                Locale.setDefault(Locale.GERMANY);
                return null;
            case "pool":
                return ForkJoinPool.commonPool().getParallelism();
            case "factory":
                return ForkJoinPool.commonPool().getFactory().getClass().getName();
            case "decimal":
                return new BigDecimal("1.5").pow(3);
            case "sort":
                return sortByChance();
            case "text":
                return String.format("%s", "only");
            case "number":
                return String.format("%,.1f", 1234.5);
            case "symbols":
                return DecimalFormatSymbols.getInstance(Locale.US).getCurrencySymbol();
            case "month":
                return Month.MAY.getDisplayName(TextStyle.SHORT, Locale.US);
            case "formatter":
                return DateTimeFormatter.ISO_DATE.getLocale();
            case "scanner":
                return new Scanner("1").nextInt();
            case "local":
                return new ThreadLocal<String>().get();
            case "path":
                return Path.of("a").getFileSystem().provider().getScheme();
            case "channel":
                try (FileChannel channel = FileChannel.open(Path.of("/dev/zero"))) {
                    return channel.read(ByteBuffer.allocate(8));
                }
            case "jar":
                return JarFile.runtimeVersion().feature();
            case "resource":
                try (InputStream in = Object.class.getResourceAsStream("Object.class")) {
                    return in.read();
                }
            case "reflection":
                return LateSettings.class.getDeclaredMethod("caller").invoke(null);
            case "lambda":
                return List.of(1, 2).stream().map(n -> n + "!").toList();
            case "threads":
                return describeThreads();
            case "handle":
                return MethodHandles.identity(int.class).toString().contains("=");
            default:
                throw new IllegalArgumentException(step);
        }
    }

    public static class Factory implements ForkJoinPool.ForkJoinWorkerThreadFactory {
        public ForkJoinWorkerThread newThread(ForkJoinPool pool) {
            return null;
        }
    }

    static Set<String> describeThreads() {
        List<Thread> threads = new ArrayList<>(Thread.getAllStackTraces().keySet());
        threads.addAll(List.of(new Thread(), Executors.defaultThreadFactory().newThread(null)));
        Set<String> lines = new TreeSet<>();
        for (Thread thread : threads) {
            ClassLoader loader = thread.getContextClassLoader();
            lines.add(List.of(thread, loader == null, loader == ClassLoader.getSystemClassLoader()).toString());
        }
        return lines;
    }

    static String caller() {
        return new Throwable().getStackTrace()[1].getClassName();
    }

    /** Only the legacy sort puts up with a comparator that contradicts itself. */
    static String sortByChance() {
        Random random = new Random(1);
        Object[] values = new Object[5000];
        try {
            Arrays.sort(values, new Comparator<Object>() {
                public int compare(Object a, Object b) {
                    return random.nextInt(3) - 1;
                }
            });
            return "legacy";
        } catch (IllegalArgumentException e) {
            return "strict";
        }
    }
}
