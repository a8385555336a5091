// flags: -Djava.util.concurrent.ForkJoinPool.common.parallelism=3

import java.math.BigInteger;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.IntBinaryOperator;

/** The sorts and products that the VM does itself give the JDK's results for every shape of input, and use its threads. */
public class SortShapes {
    public static void main(String[] args) throws Exception {
        var random = new Random(1);
        var shapes = new LinkedHashMap<String, IntBinaryOperator>();
        shapes.put("random", (i, n) -> random.nextInt());
        shapes.put("ascending", (i, n) -> i);
        shapes.put("descending", (i, n) -> (n - i) / 3);
        shapes.put("organ pipe", (i, n) -> Math.min(i, n - i));
        shapes.put("three runs", (i, n) -> i % (n / 3 + 1));
        shapes.put("sawtooth", (i, n) -> i % 256);
        shapes.put("extremes", (i, n) -> random.nextBoolean() ? Integer.MIN_VALUE : Integer.MAX_VALUE);
        shapes.put("mostly zero", (i, n) -> random.nextInt(50) == 0 ? random.nextInt() : 0);
        shapes.put("skewed", (i, n) -> random.nextInt() >> random.nextInt(32));
        shapes.forEach((name, shape) -> {
            int hash = 0;
            for (int n : new int[] {0, 1, 2, 17, 127, 128, 1024, 5000, 140_000}) {
                int[] ints = new int[n];
                Arrays.setAll(ints, i -> shape.applyAsInt(i, n));
                hash = 31 * hash + sortEveryWay(ints);
            }
            System.out.println(name + " " + hash);
        });
        System.out.println("a parallel sort forks: " + forks(random.ints(500_000).toArray()));

        for (int bits : new int[] {131_072, 131_073, 262_144, 400_001}) {
            var ones = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
            var factor = new BigInteger(2000, random);
            System.out.println(bits + " bits: " + ones.multiply(factor).equals(factor.shiftLeft(bits).subtract(factor)) + " "
                    + factor.multiply(new BigInteger(bits, random).shiftLeft(bits)).hashCode());
        }
    }

    static int sortEveryWay(int[] ints) {
        int[] parallel = ints.clone(), inner = ints.clone();
        long[] longs = Arrays.stream(ints).asLongStream().toArray();
        double[] doubles = Arrays.stream(ints).mapToDouble(x -> x % 7 == 1 ? Double.NaN : x % 7 == 2 ? -0.0 : x).toArray();
        Arrays.sort(ints);
        Arrays.parallelSort(parallel);
        Arrays.sort(inner, ints.length / 4, ints.length / 4 * 3);
        Arrays.sort(longs);
        Arrays.sort(doubles);
        return Arrays.deepHashCode(new Object[] {ints, parallel, inner, longs, doubles});
    }

    /** A pool that can make only one thread asks for another once a task has been forked. */
    static boolean forks(int[] ints) throws Exception {
        var asked = new CopyOnWriteArrayList<Thread>();
        ForkJoinPool.ForkJoinWorkerThreadFactory factory = pool -> {
            asked.add(Thread.currentThread());
            return asked.size() == 1 ? ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(pool) : null;
        };
        try (var pool = new ForkJoinPool(2, factory, null, false)) {
            var sorted = new CompletableFuture<Boolean>();
            pool.execute(() -> {
                int before = asked.size();
                Arrays.parallelSort(ints);
                sorted.complete(asked.size() > before);
            });
            return sorted.get();
        }
    }
}
