import java.io.*;
import java.lang.invoke.MethodHandles;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.time.zone.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.*;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs before the boot snapshot is taken, so that the machinery most programs need is loaded, linked and initialised.
 * It must not touch what depends on the run: the default time zone, the environment, random seeds, or services
 * on the class path.
 */
public class WarmUp {
    sealed interface Shape permits Box, Label {}
    record Box(int width, long area, double weight, boolean open) implements Shape {}
    record Label(String text, int size) implements Shape {}
    enum Colour { RED, GREEN }

    // System.out is given only bytes. Its own encoder would remember having written a byte order mark.
    static final PrintStream OUT = new PrintStream(System.out, true, System.out.charset());

    int count;

    public static void main(String[] args) throws Exception {
        int n = args.length + 2;
        concatenation(n, "text");
        new WarmUp().lambdas(n, "text");
        collections(n);
        formatting(n);
        text(n);
        summerTime();
        reflection();
        streams(n);
        files(Path.of(args[0]));
    }

    static void print(Object... values) {
        for (Object value : values) OUT.println(value);
    }

    static void concatenation(int n, String s) {
        long l = n;
        double d = n / 3.0;
        Object o = List.of(s);
        print(s + n, n + s, "a" + s, "a" + o, "a" + l, "a" + d, "a" + (char) n, "a" + (n > 0), s + "a" + o, s + "a" + n + "b" + l + "c" + d, "a" + (float) d);
        for (Shape shape : List.of(new Box(n, l, d, true), new Label(s, n))) {
            print(shape, shape.hashCode(), shape.equals(o), switch (shape) {
                case Box box -> box.width();
                case Label(String text, int size) -> text + size;
            });
        }
    }

    void lambdas(int n, String s) {
        long l = n;
        Runnable plain = () -> {}, own = () -> count++, two = () -> print(s, n), objects = () -> print(s, plain), wide = () -> print(l);
        Supplier<List<String>> make = ArrayList::new;
        Supplier<String> bound = s::trim;
        BiFunction<Integer, Integer, Integer> sum = Integer::sum;
        IntBinaryOperator scaled = (a, b) -> a * n + b;
        Stream.of(plain, own, two, objects, wide).forEach(Runnable::run);
        print(make.get(), bound.get(), sum.apply(n, n), scaled.applyAsInt(n, n));
    }

    static void collections(int n) {
        List<String> words = new ArrayList<>(Arrays.asList("one two  three".split("\\s+")));
        words.sort(Comparator.comparing(String::length).thenComparing(Comparator.reverseOrder()));
        for (int i = 0; i < n; i++) print(new TreeMap<>(new ConcurrentHashMap<>(Map.of(i, n, n, i))), new HashSet<>(words).remove("one"));
        print(words.stream().filter(w -> w.length() > n).map(String::toUpperCase).sorted().distinct().toList(),
            words.stream().collect(Collectors.joining(", ")), words.stream().mapToInt(String::length).sum(),
            words.stream().collect(Collectors.groupingBy(String::length, TreeMap::new, Collectors.counting())),
            words.stream().collect(Collectors.toMap(w -> w, String::length)), words.stream().collect(Collectors.toList()),
            words.stream().flatMap(Stream::of).findFirst().map(String::strip).orElseThrow(), words.stream().anyMatch(String::isEmpty),
            IntStream.range(0, n).map(i -> i * i).boxed().collect(Collectors.toSet()), IntStream.of(n).mapToObj(Integer::toString).count(),
            new LinkedHashMap<>(Map.of(n, n)), new ArrayDeque<>(words), new PriorityQueue<>(words), new LinkedList<>(words),
            new TreeSet<>(words), EnumSet.allOf(Colour.class), new ConcurrentHashMap<>(Map.of(n, n)).merge(n, n, Integer::sum),
            new AtomicLong().incrementAndGet(), new LongAdder().sum(), Pattern.compile("(\\w+)-[0-9]*|x?").matcher("ab-12").replaceAll("$1"));
    }

    static void formatting(int n) {
        OUT.printf("%s %-5s %5d %,d %x %.2f %8.3f %b %c%n", "a", "b", n, 1234567L, n, n / 3.0, 1.5f, true, 'c');
        OUT.print(String.format(Locale.ROOT, "%d %.1f%n", n, 0.5) + String.format(Locale.US, "%d %.1f%n", n, 0.5));
        print(Double.parseDouble("1.5"), Integer.parseInt("15"), new BigDecimal("1.25").multiply(BigDecimal.TEN), Duration.ofMillis(n), Instant.ofEpochSecond(n));
        ZonedDateTime time = LocalDate.parse("2001-02-03").atTime(n, n).atZone(ZoneOffset.UTC).plusHours(n);
        for (Locale locale : List.of(Locale.getDefault(Locale.Category.FORMAT), Locale.US)) {
            print(time.format(DateTimeFormatter.ofPattern("EEE, dd MMM yyyy HH:mm:ss, EEEE MMMM", locale)), time.format(DateTimeFormatter.ISO_DATE_TIME));
        }
        new IllegalStateException("a", new Error()).printStackTrace(new PrintWriter(new StringWriter()));
    }

    static void text(int n) {
        for (String s : List.of("12 Words, and more", "ünï ✓ 3")) {
            print(s.toLowerCase(Locale.ROOT).contains("or"), s.repeat(n).lastIndexOf(' '), s.replace("o", "0").lines().count(), s.chars().sum(),
                new StringBuilder(s).reverse().insert(1, n).deleteCharAt(0), String.join("-", s.split(",")), s.compareToIgnoreCase("a"),
                Long.parseLong(s.replaceAll("\\D{1,}", "")), new String(s.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8));
        }
        Scanner scanner = new Scanner("1 2 three\nfour\nfive");
        print(scanner.nextInt() + scanner.nextInt(), scanner.next(), scanner.nextLine(), scanner.nextLine());
    }

    static void summerTime() {
        ZoneOffset winter = ZoneOffset.ofHours(1), summer = ZoneOffset.ofHours(2);
        var utc = ZoneOffsetTransitionRule.TimeDefinition.UTC;
        var begins = ZoneOffsetTransitionRule.of(Month.MARCH, -1, DayOfWeek.SUNDAY, LocalTime.NOON, false, utc, winter, winter, summer);
        var ends = ZoneOffsetTransitionRule.of(Month.OCTOBER, -1, DayOfWeek.SUNDAY, LocalTime.NOON, false, utc, winter, summer, winter);
        ZoneRules rules = ZoneRules.of(winter, winter, List.of(), List.of(begins.createTransition(2000), ends.createTransition(2000)), List.of(begins, ends));
        print(rules.getOffset(Instant.parse("2001-07-01T00:00:00Z")), rules.getValidOffsets(LocalDateTime.of(2002, 1, 1, 0, 0)));
    }

    static void streams(int n) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(bytes))) {
            for (int i = 0; i < n; i++) {
                out.writeUTF("text");
                out.writeByte(i);
                out.writeShort(i);
                out.writeInt(i);
                out.writeLong(i);
            }
        }
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(new ByteArrayInputStream(bytes.toByteArray()), 16))) {
            for (int i = 0; i < n; i++) print(in.readUTF(), in.readByte(), in.readShort(), in.readInt(), in.readLong());
        }
    }

    static void reflection() throws Exception {
        WarmUp made = WarmUp.class.getDeclaredConstructor().newInstance();
        print(WarmUp.class.getDeclaredField("count").get(made), Label.class.getDeclaredMethod("text").invoke(new Label("a", 1)));
        MethodHandles.lookup().findVarHandle(WarmUp.class, "count", int.class).compareAndSet(made, 0, 1);
    }

    static void files(Path jar) throws Exception {
        byte[] bytes = Files.readAllBytes(jar);
        print(Files.isRegularFile(jar), new File(jar.toString()).length() == bytes.length);
        print(new BufferedReader(new InputStreamReader(new ByteArrayInputStream("line".getBytes(StandardCharsets.UTF_8)))).readLine());
    }
}
