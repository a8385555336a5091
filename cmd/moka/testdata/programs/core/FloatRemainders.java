// Covers % on floats and doubles where the quotient is nearly whole, huge, tiny or undefined, in hot code.
import java.util.Random;

public class FloatRemainders {
    static final Random random = new Random(11);
    static final double[] EDGES = {0, 1, 0.1, 3, Double.MIN_VALUE, Float.MIN_VALUE, Double.MAX_VALUE, 0x1p52, 0x1p53 - 1, 0x1p23,
        Double.POSITIVE_INFINITY, Double.NaN};

    static double any() {
        double x = switch (random.nextInt(4)) {
            case 0 -> EDGES[random.nextInt(EDGES.length)];
            case 1 -> random.nextInt(1000);
            case 2 -> Math.scalb(random.nextDouble(), random.nextInt(60) - 1074);
            default -> Math.scalb(random.nextDouble(), random.nextInt(70) - 10);
        };
        return random.nextBoolean() ? x : -x;
    }

    static long doubles(double x, double y) { return Double.doubleToLongBits(x % y) + Double.doubleToLongBits(x + y); }
    static long floats(float x, float y) { return Float.floatToIntBits(x % y) + Float.floatToIntBits(x + y); }

    public static void main(String[] args) {
        long wide = 0, narrow = 0;
        for (int i = 0; i < 200_000; i++) {
            double y = any(), multiple = y * Math.rint(any());
            float single = (float) y * (float) Math.rint(any());
            wide = wide * 31 + doubles(any(), y) + 3 * doubles(multiple, y) + 5 * doubles(Math.nextDown(multiple), y);
            narrow = narrow * 31 + floats((float) any(), (float) y) + 3 * floats(single, (float) y) + 5 * floats(Math.nextUp(single), (float) y);
        }
        System.out.println(wide + " " + narrow);
    }
}
