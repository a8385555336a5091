import java.util.function.IntUnaryOperator;

/** A program with one of each thing that moka explain looks for. The tests name lines of this file. */
public class Shapes {
    static final IntUnaryOperator[] STEPS = {x -> x + 1, x -> x * 3, x -> x ^ 5, x -> x - 7};

    static int apply(int i) { return STEPS[i & 3].applyAsInt(i); }

    static int small(int i) { return i * 31 + 7; }

    static int excluded(int i) { return i / 3; }

    static int work(int i) {
        if (i == 20_000) return -1; // </script><img src=x onerror=console.error(1)>
        return apply(i) + small(i) + excluded(i) + "</script><!--".length();
    }

    static long spin(long x) {
        for (int i = 0; i < 1000; i++) x = x * 6364136223846793005L + (x >>> 33);
        return x;
    }

    static long outer(long x) { return spin(x) + 1; }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 40_000; i++) sum += work(i);
        for (int i = 0; i < 200_000; i++) sum = outer(sum);
        System.out.println("done");
        System.exit(sum == 0 ? 0 : 7);
    }
}
