// Covers the loops that run on vectors: every length round a vector's, arrays that are one array, and exceptions in mid-loop.
import java.util.Arrays;

public class VectorLoops {
    static final class Data {
        int[] a, b; long[] l; float[] f; double[] d; byte[] y, z; short[] s; char[] c;
        int[][] rows; double[][] grid; String text;
        int n, k;
    }
    interface Loop { long run(Data t); }

    static long state;
    static int next() { return (int) ((state = state * 6364136223846793005L + 1442695040888963407L) >>> 32); }

    static Data data(int size, int k, boolean edges) {
        Data t = new Data();
        t.n = size; t.k = k;
        t.a = new int[size]; t.b = new int[size]; t.l = new long[size]; t.f = new float[size]; t.d = new double[size];
        t.y = new byte[size]; t.z = new byte[size]; t.s = new short[size]; t.c = new char[size];
        double[] odd = {Double.NaN, 1e30, -1e30, -0.0, 0x1p31, -0x1p31, 2147483647.5};
        for (int i = 0; i < size; i++) {
            t.a[i] = next(); t.b[i] = next() >> 20; t.l[i] = (long) next() * next();
            t.d[i] = edges && i % 3 == 0 ? odd[i % odd.length] : next() / 1000.0;
            t.f[i] = (float) t.d[i];
            t.y[i] = (byte) next(); t.z[i] = (byte) next(); t.s[i] = (short) next(); t.c[i] = (char) next();
        }
        t.rows = new int[12][]; t.grid = new double[size][];
        for (int i = 0; i < 12; i++) t.rows[i] = edges && size % 29 == i ? null : Arrays.copyOfRange(t.a, edges && size % 31 == i ? size / 2 : 0, size);
        for (int i = 0; i < size; i++) t.grid[i] = Arrays.copyOfRange(t.d, i, i + (edges && size % 5 == 0 && i == 40 ? 11 : 12));
        t.text = new String(t.c);
        return t;
    }

    static void check(String name, Loop loop) {
        state = 1;
        Data warm = data(600, 3, false);
        for (int i = 0; i < 250; i++) loop.run(warm);
        long hash = 0;
        for (int round = 0; round < 2; round++) {
            for (int size = 0; size < 300; size += 1 + size / 24) {
                Data t = data(size, size % 11, true);
                if (round == 1 && size % 2 == 0) { t.b = t.a; t.z = t.y; t.rows[size % 12] = t.a; }
                if (round == 1 && size > 200) t.n += size % 3;
                try { hash += loop.run(t); } catch (IndexOutOfBoundsException | ArithmeticException | NullPointerException e) { hash++; }
                hash = hash * 31 + Arrays.deepHashCode(new Object[] {t.a, t.b, t.l, t.f, t.d, t.y, t.z, t.s, t.c});
            }
        }
        System.out.println(name + " " + hash);
    }

    /** Runs a loop over several strips, with the elements at which sums are nearest to overflowing. */
    static void checkLong(String name, Loop loop) {
        check(name, loop);
        Data t = new Data();
        t.n = 140_003; t.a = new int[t.n]; t.b = new int[t.n]; t.y = new byte[t.n]; t.s = new short[t.n]; t.c = new char[t.n];
        for (int edge : new int[] {-1, Integer.MAX_VALUE, Integer.MIN_VALUE + 0x8080}) {
            Arrays.fill(t.a, edge); Arrays.fill(t.y, (byte) edge); Arrays.fill(t.s, (short) edge); Arrays.fill(t.c, (char) edge);
            System.out.println(loop.run(t) + " " + Arrays.hashCode(t.b));
        }
    }

    public static void main(String[] args) {
        check("ints", t -> { for (int i = 0; i < t.n; i++) t.a[i] = (t.b[i] ^ t.k) * 40503 + (t.a[i] >>> 11) - Math.abs(t.b[i] >> 2); return 0; });
        check("shifts", t -> { for (int i = 0; i < t.n; i++) t.a[i] = (t.a[i] << t.b[i]) + (t.a[i] >> t.k) + Integer.rotateLeft(t.b[i], 5); return 0; });
        check("longs", t -> { for (int i = 0; i < t.n; i++) t.l[i] = (t.l[i] >>> t.b[i]) + t.a[i] - (t.b[i] & 0xffffffffL); return 0; });
        check("long to int", t -> { for (int i = 0; i < t.n; i++) t.a[i] = (int) (t.l[i] >>> 20) + i; return 0; });
        check("floats", t -> { for (int i = 0; i < t.n; i++) t.f[i] = -t.f[i] * 0.3f + Math.abs(t.f[i]) / t.b[i]; return 0; });
        check("doubles", t -> { for (int i = 0; i < t.n; i++) t.d[i] = Math.sqrt(t.d[i]) + Math.floor(t.f[i]) + t.a[i]; return 0; });
        check("double to float", t -> { for (int i = 0; i < t.n; i++) t.f[i] = (float) (t.d[i] * 3); return 0; });
        check("float to int", t -> { for (int i = 0; i < t.n; i++) t.a[i] = (int) t.f[i]; return 0; });
        check("double to byte", t -> { for (int i = 0; i < t.n; i++) { t.a[i] = (int) t.d[i]; t.y[i] = (byte) t.d[i]; } return 0; });
        check("bytes", t -> { for (int i = 0; i < t.n; i++) t.y[i] = (byte) (t.y[i] + (t.z[i] ^ t.k) + i); return 0; });
        check("upper case", t -> { for (int i = 0; i < t.n; i++) { int v = t.y[i]; t.z[i] = (byte) (v >= 'a' && v <= 'z' ? v - 32 : v); } return 0; });
        check("unsigned bytes", t -> { for (int i = 0; i < t.n; i++) t.y[i] = (t.y[i] & 255) > (t.z[i] & 255) ? t.y[i] : 7; return 0; });
        check("byte average", t -> { for (int i = 0; i < t.n; i++) t.y[i] = (byte) (((t.y[i] & 255) + (t.z[i] & 255)) >> 1); return 0; });
        check("shorts", t -> { for (int i = 0; i < t.n; i++) t.s[i] = (short) (t.s[i] * t.c[i] - 9); return 0; });
        check("narrowing", t -> { for (int i = 0; i < t.n; i++) { t.c[i] = (char) (t.a[i] >> 3); t.b[i] = (byte) t.a[i] + t.s[i]; } return 0; });
        check("sums", t -> { int s = 5, x = 1; for (int i = 0; i < t.n; i++) { s -= t.a[i] * t.b[i]; x ^= t.c[i]; } return s * 31L + x; });
        checkLong("wide sum", t -> { long s = 1; for (int i = 0; i < t.n; i++) s += t.a[i]; return s; });
        check("extremes", t -> { int lo = 9, hi = -9; for (int i = 0; i < t.n; i++) { lo = Math.min(lo, t.a[i]); if (t.y[i] > hi) hi = t.y[i]; } return lo * 31L + hi; });
        checkLong("hash", t -> { int h = t.k; for (int i = 0; i < t.n; i++) h = 31 * h + t.c[i]; return h; });
        check("hash downwards", t -> { int h = 1; for (int i = t.n - 1; i >= 0; i--) h = (h << 5) - h + t.a[i]; return h; });
        check("count", t -> { int n = 0; for (int i = 0; i < t.n; i++) if (!(t.d[i] < t.f[i]) || t.l[i] > t.a[i]) n++; return n; });
        check("float sum keeps its order", t -> { float s = 0; for (int i = 0; i < t.n; i++) s += t.b[i] * 0.1f; return Float.floatToIntBits(s); });
        check("sum of roots", t -> { double s = 0; for (int i = 0; i < t.n; i++) s += Math.sqrt(t.c[i]) / (i + 1); return Double.doubleToLongBits(s); });
        check("sum of quotients", t -> { float s = 1; for (int i = 0; i < t.n; i++) { if (t.y[i] == 200 - t.n) break; s += t.a[i] / (t.s[i] + 0.5f); } return Float.floatToIntBits(s); });
        check("several strips", t -> { int s = 0, n = t.n == 600 ? 700 : t.n * 170; for (int i = 0; i < n; i++) s = s * 7 + (i >> 2); return s; });
        check("conditional store", t -> { for (int i = 0; i < t.n; i++) if (t.a[i] > 0) t.l[i] += 3; else t.f[i] = t.b[i]; return 0; });
        check("search", t -> { for (int i = 0; i < t.n; i++) if ((t.a[i] & 127) == t.k) return i; return -1; });
        check("copy until", t -> { int i = 0; for (; i < t.n && t.y[i] != 17; i++) t.z[i] = t.y[i]; return i; });
        check("least and where", t -> { int at = -1, least = Integer.MAX_VALUE; for (int i = 0; i < t.n; i++) if (t.a[i] < least) { least = t.a[i]; at = i; } return at; });
        check("reversed", t -> { for (int i = 0; i < t.n; i++) { t.b[t.n - 1 - i] = t.a[i] + 1; t.d[i] = t.f[t.n - 1 - i]; } return 0; });
        check("pairs", t -> { for (int i = 0; i < t.n / 2; i++) t.a[i] = t.b[2 * i] - t.b[2 * i + 1]; return 0; });
        check("wide pairs", t -> { for (int i = 0; i < t.n / 2; i++) t.f[i] = (float) (t.d[2 * i] - t.d[2 * i + 1]) + t.y[2 * i]; return 0; });
        check("stencil", t -> { for (int i = 1; i < t.n - 1; i++) t.a[i] = t.b[i - 1] + t.b[i] + t.b[i + 1]; return 0; });
        check("lagging", t -> { int[] a = t.a; for (int i = t.k; i < t.n; i++) a[i] += a[i - t.k]; return 0; });
        check("leading", t -> { int[] a = t.a; for (int i = 0; i < t.n - t.k; i++) a[i] += a[i + t.k]; return 0; });
        check("clamp", t -> { for (int i = 0; i < t.n; i++) t.d[i] = Math.min(Math.max(t.d[i], 0.0), t.f[t.n - 1 - i] * 0); return 0; });
        check("signed zeros", t -> { for (int i = 0; i < t.n; i++) { float x = t.a[i] * 0f, y = t.b[t.n - 1 - i] * 0f; t.f[i] = Math.max(x, y); t.d[i] = Math.min(x, y); } return 0; });
        check("greatest float", t -> { float m = -1; for (int i = 0; i < t.n; i++) m = Math.max(m, t.b[i] > 2040 ? t.f[i] : t.a[i]); return Float.floatToIntBits(m); });
        check("least double and long", t -> { double m = 1; long k = 1; for (int i = 0; i < t.n; i++) { m = Math.min(m, t.a[i]); k = Math.min(k, t.l[i]); } return (long) m + k; });
        check("fused", t -> { for (int i = 0; i < t.n; i++) { t.d[i] = Math.fma(t.d[i], 0.1, t.a[i]); t.f[i] = Math.fma(t.f[i], t.f[i], 3f); } return 0; });
        check("long products", t -> { long s = 0; for (int i = 0; i < t.n; i++) { s += (long) t.a[i] * t.b[i]; t.l[i] = Math.abs((t.l[i] >> 7) * 0x9e3779b97f4a7c15L) >> t.b[i]; } return s; });
        check("quotients", t -> { for (int i = 0; i < t.n; i++) t.a[i] = t.a[i] / 7 + t.a[i] % 16 + (t.a[i] << 31) / (t.b[i] % 3 | 1); return 0; });
        check("divisor of zero", t -> { for (int i = 0; i < t.n; i++) t.a[i] %= t.n == 600 ? t.b[i] | 1 : t.y[i]; return 0; });
        check("every fourth", t -> { for (int i = 0; i < t.n / 4; i++) t.a[i] = t.y[4 * i] & 255 | t.y[4 * i + 1] << 8 | t.b[4 * i + 3]; return 0; });
        check("complex", t -> { for (int i = 0; i + 1 < t.n; i += 2) { float re = t.f[i], im = t.f[i + 1]; t.f[i] = re * 3 - im; t.f[i + 1] = im * 3 + re; } return 0; });
        check("unrolled by hand", t -> { for (int i = 0; i + 1 < t.n; i += 2) { t.a[i] = t.a[i] * t.k + (t.y[i] << 2); t.a[i + 1] = t.a[i + 1] * t.k + (t.y[i + 1] << 2); } return 0; });
        check("one element twice", t -> { int[] a = t.a; for (int i = 1; i < t.n - 1; i += 2) { a[i] += t.b[i]; a[i] ^= a[i - 1] + t.b[i + 1]; } return 0; });
        check("wide pairs out", t -> { for (int i = 0; i < t.n / 2; i++) { t.l[2 * i + 1] = t.a[i]; t.l[2 * i] = i; t.s[2 * i] = t.y[i]; t.s[2 * i + 1] = 7; } return 0; });
        check("no array", t -> { int s = 0; for (int i = -t.n; i < t.n; i++) s += i * i ^ i; return s; });
        checkLong("sum in a field", t -> { for (int i = 0; i < t.n; i++) t.k += t.a[i]; int sum = t.k; t.k = 3; return sum; });
        check("one element", t -> { for (int i = 0; i < t.n; i++) t.a[i] += t.b[t.k]; return 0; });
        checkLong("wide sums of narrow terms", t -> { long p = 0, q = 0, r = 0; for (int i = 0; i < t.n; i++) { p += t.y[i] & 255; q += t.c[i]; r += t.s[i] * t.s[i]; } return p * 31 + q * 7 + r; });
        check("dot products", t -> { int p = 0, q = 0; for (int i = 0; i < t.n; i++) { p += t.y[i] * t.z[i]; q += Math.abs((t.y[i] & 255) - (t.z[i] & 255)) + t.y[i]; } return p * 31L + q; });
        check("narrow extremes", t -> { int hi = 3, lo = 500, or = 0; for (int i = 0; i < t.n; i++) { hi = Math.max(hi, Math.abs(t.s[i])); lo = Math.min(lo, t.y[i] & 255); or |= t.z[i] & t.k; } return hi * 961L + lo * 31L + or; });
        check("narrow checksums", t -> { byte x = 1; int s = 0, p = 1; for (int i = 0; i < t.n; i++) { x += t.y[i]; s = s + t.c[i] & 0xfff; p *= t.a[i] | 1; } return x * 961L + s * 31L + p; });
        check("byte shifts", t -> { for (int i = 0; i < t.n; i++) t.y[i] = (byte) (t.y[i] >> 3 ^ (t.z[i] & 255) >>> 5 ^ t.z[i] << 2 ^ Math.abs(t.y[i]) ^ t.z[i] >>> 30); return 0; });
        check("saturation", t -> { for (int i = 0; i < t.n; i++) { t.s[i] = (short) Math.max(-32768, Math.min(32767, t.s[i] + t.c[i])); t.y[i] = (byte) Math.min(255, (t.y[i] & 255) * 3 / 2); } return 0; });
        check("small quotients", t -> { for (int i = 0; i < t.n; i++) { t.c[i] = (char) (t.c[i] / 10 + (t.y[i] & 255) * 7 % 26); t.b[i] = t.s[i] / 4 + t.a[i] / -9 + t.c[i] / 7 + t.a[i] % 1000000007; } return 0; });
        check("limits beyond a lane", t -> { int n = 0, limit = (t.k - 5) * 60; for (int i = 0; i < t.n; i++) { if (t.y[i] > limit) n++; if ((t.z[i] & 255) == limit) n += 2; if (t.y[i] <= -limit) n += 4; } return n; });
        check("bits", t -> { int n = 0; for (int i = 0; i < t.n; i++) { n += Long.bitCount(t.l[i]); t.a[i] = Integer.bitCount(t.a[i]) + Integer.reverseBytes(t.b[i]); t.l[i] = Long.reverseBytes(t.l[i]); } return n; });
        check("bits of floats", t -> { for (int i = 0; i < t.n; i++) t.f[i] = Float.intBitsToFloat(Float.floatToRawIntBits(t.b[i] * 0.3f) >> 1); return 0; });
        check("longs and doubles", t -> { for (int i = 0; i < t.n; i++) { long v = t.l[i]; t.l[i] = (long) (t.k > 5 ? t.d[i] : t.a[i] * 0.7); t.d[i] = v; } return 0; });
        check("rounding", t -> { for (int i = 0; i < t.n; i++) { t.a[i] = Math.round(t.f[i]) + Math.round(t.b[i] * 0.25f); t.l[i] = Math.round(t.b[i] * 0.25); } return 0; });
        check("both arms store", t -> { for (int i = 0; i < t.n; i++) if (t.c[i] > 30000) t.c[i] -= 32; else t.c[i] = (char) t.y[i]; return 0; });
        check("conditional bytes", t -> { for (int i = 0; i < t.n; i++) if (t.y[i] > 100) t.z[i] = (byte) (t.y[i] + i); return 0; });
        check("filter", t -> { int n = 0; for (int i = 0; i < t.n; i++) if (t.y[i] > 0) t.b[n++] = t.a[i]; return n; });
        check("filter in place", t -> { int[] a = t.a; int n = t.k % 3; long sum = 0; for (int i = 0; i < t.n; i++) { int v = a[i]; if (v % 5 != 0) { sum += v / t.y[i & 1]; a[n++] = v; } } return n + sum; });
        check("rare matches", t -> { int n = 0; for (int i = 0; i < t.n; i++) if (t.y[i] == 77) { n++; t.c[i] = (char) n; } return n; });
        check("sums that meet", t -> { int s = 0; for (int i = 0, j = t.n; i + t.k <= j - 9; i += 2, j--) s += t.a[i] ^ j; return s; });
        check("limit that wraps", t -> { int s = 0, k = t.n == 600 ? 1 : Integer.MAX_VALUE - 40; for (int i = 0; i + k < t.n + k; i++) s += t.a[i]; return s; });
        checkLong("scalar strips", t -> { int h = 1; for (int i = t.n - 1; i >= 0; i--) { t.b[i] = h = h * h + t.a[i]; t.k += h; } h += t.k; t.k = 3; return h; });
        check("clamped edges", t -> { for (int i = 0; i < t.n; i++) t.a[i] = t.b[Math.max(i - 2, t.k - 3)] + t.b[i < t.n - 1 ? i + 1 : 0] + t.y[Math.min(i + 1, t.n - 1)]; return 0; });
        check("wrapped edges", t -> { int n = t.k == 9 ? 50 : t.n; for (int i = 0; i < t.n; i++) t.y[i] = (byte) (t.z[(i + n - 1) % n] ^ t.z[(i + t.k) % n] + t.c[i == 0 ? n - 1 : i - 1]); return 0; });
        check("channels alike", t -> { for (int i = 0; i + 2 < t.n; i += 3) for (int j = 0; j < 3; j++) t.y[i + j] = (byte) Math.min(255, (t.z[i + j] & 255) * t.k + t.s[i + j]); return 0; });
        check("orders", t -> { for (int i = 0; i < t.n; i++) t.l[i] = t.l[i] * 31 + t.l[i] * 17 * Integer.compare(t.y[i], t.z[i]) + Long.compareUnsigned(t.l[i], t.a[i]); return 0; });
        check("bounce", t -> { for (int i = 0; i < t.n; i++) { t.a[i] += t.b[i]; t.f[i] += 1; if (t.a[i] < 0) { t.a[i] = -t.a[i]; t.b[i] = -t.b[i]; } } return 0; });
        check("switch", t -> { for (int i = 0; i < t.n; i++) t.a[i] = switch (t.y[i] & 7) { case 1, 2 -> t.b[i]; case 5 -> 9; case 7 -> -i; default -> 0; }; return 0; });
        check("edges", t -> { for (int i = 0; i < t.n; i++) t.a[i] = (i > 0 ? t.b[i - 1] : 0) + t.b[i] + (i < t.n - 1 ? t.b[i + 1] : 0); return 0; });
        check("previous values", t -> { int p = 1, q = 2; for (int i = 0; i < t.n; i++) { int v = t.a[i]; t.b[i] = v - 2 * p + q; q = p; p = v; } return p * 31L + q; });
        check("words", t -> { int n = 0; boolean in = false; for (int i = 0; i < t.n; i++) { boolean letter = t.y[i] > -60; if (letter && !in) n++; in = letter; } return in ? n : -n; });
        checkLong("running sums", t -> { int p = 1, q = 0; for (int i = 0; i < t.n; i++) { p += t.y[i] & 255; q += p; t.b[i] = p; } return p * 31L + q; });
        check("running extremes", t -> { long m = 5, gain = 0; float top = 0; for (int i = 0; i < t.n; i++) { m = Math.min(m, t.l[i]); gain = Math.max(gain, t.l[i] - m); t.f[i] = top = Math.max(top, t.a[i]); } return gain; });
        check("running sum in place", t -> { int[] a = t.a; for (int i = 1; i < t.n; i++) a[i] += a[i - 1]; return 0; });
        check("last match", t -> { int at = -1; double v = 1; for (int i = 0; i < t.n; i++) if (t.y[i] > 20) { at = i; v = t.l[i]; } return at + (long) v; });
        check("first of equals", t -> { int at = -1, most = 0; for (int i = 0; i < t.n; i++) if ((t.y[i] & 1) + i / 4 > most) { most = (t.y[i] & 1) + i / 4; at = i; } return at * 31L + most; });
        check("last of equals", t -> { int at = -1; float most = t.k == 4 ? Float.NaN : -1; for (int i = 0; i < t.n; i++) { float v = t.n == 600 ? i % 5 + i : t.k > 6 ? t.f[i] : t.b[i] * 0f; if (v >= most) { most = v; at = i; } } return at * 31L + Float.floatToIntBits(most); });
        check("range by comparing", t -> { double lo = 0, hi = 0; for (int i = 0; i < t.n; i++) { double v = t.b[i] * (t.k % 2 * 1.0); lo = v < lo ? v : lo; hi = v > hi ? v : hi; } return Double.doubleToLongBits(lo) * 31 + Double.doubleToLongBits(hi); });
        check("hash of any factor", t -> { long h = 1; int g = 2, k = t.k; for (int i = 0; i < t.n; i++) { h = h * 1000003 + t.l[i]; g = g * k + t.y[i]; } return h + g; });
        check("long counter", t -> { long s = 0; for (long i = 0; i < t.n; i++) s += t.a[(int) i] ^ i; return s; });
        check("triples", t -> { for (int i = 0; i < t.n / 3; i++) { t.s[i] = (short) ((t.y[3 * i] & 255) * 30 + t.y[3 * i + 1] * 59 - t.y[3 * i + 2]); t.l[i] = t.b[3 * i + 1]; } return 0; });
        check("triples out", t -> { for (int i = 0; i < t.n / 3; i++) { int v = t.a[i]; t.y[3 * i] = (byte) v; t.y[3 * i + 1] = (byte) (v >> 8); t.y[3 * i + 2] = (byte) t.s[i]; } return 0; });
        check("words to bytes", t -> { for (int i = 0; i < t.n / 4; i++) for (int j = 0; j < 4; j++) t.y[4 * i + j] = (byte) (t.a[i] >> 24 - 8 * j); return 0; });
        check("backwards", t -> { for (int i = t.n - 1; i >= t.k; i--) { t.y[i] = (byte) Math.max(t.y[i], t.z[i - t.k] + 1); t.s[t.n - 1 - i] = t.z[i]; } return 0; });
        check("backwards in pairs", t -> { for (int i = 0; i < t.n / 2; i++) t.c[i] = (char) (t.s[t.n - 1 - 2 * i] + t.s[t.n - 2 - 2 * i]); return 0; });
        check("swap", t -> { int[] a = t.a; for (int i = 0, j = t.n - 1; i < j; i++, j--) { int v = a[i]; a[i] = a[j]; a[j] = v; } return 0; });
        check("own element", t -> { int[] a = t.a; for (int i = 0; i < t.n; i++) a[i] = Math.min(a[i], a[t.k * 7] + t.b[i]); return 0; });
        check("lookup", t -> { for (int i = 0; i < t.n; i++) t.d[i] = Math.sqrt(t.a[t.y[i] & 127] * 0.5 + t.f[i]) / (t.b[i] + 0.5) * t.d[i] + 1 / (t.f[i] + 3); return 0; });
        check("text", t -> { int n = 0; String s = t.text; for (int i = 0; i < t.n; i++) if (s.charAt(i) > 999) n++; return n; });
        check("filter taps", t -> { for (int i = 0; i < t.n - 12; i++) { float s = 0; for (int k = 0; k < 10 + t.k; k++) s += t.f[k] * t.b[i + k]; t.a[i] = (int) s; } return 0; });
        check("columns", t -> { int[][] m = t.rows; for (int i = 0; i < t.n; i++) { int s = 0; for (int k = 0; k < m.length; k++) s += m[k][i] * t.b[k]; t.a[i] = s; } return 0; });
        check("columns in place", t -> { int[][] m = t.rows; int[] a = t.a; for (int i = 0; i < t.n; i++) for (int k = 0; k < m.length; k++) a[i] += m[k][i] * 3; return 0; });
        check("rows", t -> { double[][] m = t.grid; for (int i = 0; i < t.n; i++) { double s = 0; for (int k = 0; k < m[i].length; k++) s += m[i][k] * t.b[k]; t.l[i] = (long) s; } return 0; });
        check("window", t -> { int w = t.k / 2 + 2; for (int i = 0; i < t.n - 60; i++) { int s = 0; for (int p = 0; p < w; p++) for (int q = 0; q < w; q++) s += t.y[i + p * 9 + q] & 255; t.z[i] = (byte) (s / 9); } return 0; });
        check("escape times", t -> { long sum = 0; for (int i = 0; i < t.n; i++) { double c = t.b[i] / 1500.0, x = 0; int n = 0; while (n < 12 && x * x <= 4) { x = x * x + c; n++; } sum += n; t.d[i] = x; } return sum; });
    }
}
