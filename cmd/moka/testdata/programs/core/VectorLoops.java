// Covers the loops that run on vectors: every length round a vector's, arrays that are one array, and exceptions in mid-loop.
import java.util.Arrays;

public class VectorLoops {
    static final class Data {
        int[] a, b; long[] l; float[] f; double[] d; byte[] y, z; short[] s; char[] c;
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
                if (round == 1 && size % 2 == 0) { t.b = t.a; t.z = t.y; }
                if (round == 1 && size > 200) t.n += size % 3;
                try { hash += loop.run(t); } catch (ArrayIndexOutOfBoundsException | ArithmeticException e) { hash++; }
                hash = hash * 31 + Arrays.deepHashCode(new Object[] {t.a, t.b, t.l, t.f, t.d, t.y, t.z, t.s, t.c});
            }
        }
        System.out.println(name + " " + hash);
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
        check("wide sum", t -> { long s = 1; for (int i = 0; i < t.n; i++) s += t.a[i]; return s; });
        check("extremes", t -> { int lo = 9, hi = -9; for (int i = 0; i < t.n; i++) { lo = Math.min(lo, t.a[i]); if (t.y[i] > hi) hi = t.y[i]; } return lo * 31L + hi; });
        check("hash", t -> { int h = t.k; for (int i = 0; i < t.n; i++) h = 31 * h + t.c[i]; return h; });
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
        check("sum in a field", t -> { for (int i = 0; i < t.n; i++) t.k += t.a[i]; int sum = t.k; t.k = 3; return sum; });
        check("one element", t -> { for (int i = 0; i < t.n; i++) t.a[i] += t.b[t.k]; return 0; });
    }
}
