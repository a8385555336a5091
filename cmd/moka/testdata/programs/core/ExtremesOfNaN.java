/** Math.min and Math.max hand on a NaN bit for bit, and order the zeros, in loops that become vectors. */
public class ExtremesOfNaN {
    static final int[] NANS = {0x7fc00000, 0xffc00000, 0x7fc01234};
    static final float[] NUMBERS = {0f, -0f, 15280f, -3.5f, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY};

    static void floats(float[] a, float[] b, float[] least, float[] most) {
        for (int i = 0; i < a.length; i++) least[i] = Math.min(a[i], b[i]);
        for (int i = 0; i < a.length; i++) most[i] = Math.max(a[i], b[i]);
    }

    static void doubles(double[] a, double[] b, double[] least, double[] most) {
        for (int i = 0; i < a.length; i++) least[i] = Math.min(a[i], b[i]);
        for (int i = 0; i < a.length; i++) most[i] = Math.max(a[i], b[i]);
    }

    static long reduce(float[] a) {
        float least = 1, most = 1;
        for (float x : a) least = Math.min(least, x);
        for (float x : a) most = Math.max(most, x);
        return (long) Float.floatToRawIntBits(least) << 32 | Float.floatToRawIntBits(most) & 0xffffffffL;
    }

    public static void main(String[] args) {
        for (int bits : NANS) {
            // Every pair of numbers, and each number on either side of the NaN, which every vector holds.
            int n = NUMBERS.length * NUMBERS.length * 3;
            float[] a = new float[n], b = new float[n], least = new float[n], most = new float[n];
            double[] c = new double[n], d = new double[n], wideLeast = new double[n], wideMost = new double[n];
            for (int i = 0; i < n; i++) {
                c[i] = a[i] = i % 3 == 1 ? Float.intBitsToFloat(bits) : NUMBERS[i / 3 % NUMBERS.length];
                d[i] = b[i] = i % 3 == 2 ? Float.intBitsToFloat(bits) : NUMBERS[i / 3 / NUMBERS.length];
            }
            long hash = 0, reduced = 0;
            for (int round = 0; round < 1500; round++) {
                floats(a, b, least, most);
                doubles(c, d, wideLeast, wideMost);
                reduced = reduce(a);
            }
            for (int i = 0; i < n; i++) {
                hash = (hash * 31 + Float.floatToRawIntBits(least[i])) * 31 + Float.floatToRawIntBits(most[i]);
                hash = hash * 31 + Long.hashCode(Double.doubleToRawLongBits(wideLeast[i]));
                hash = hash * 31 + Long.hashCode(Double.doubleToRawLongBits(wideMost[i]));
            }
            System.out.println(Long.toHexString(reduced) + " " + Long.toHexString(hash));
        }
    }
}
