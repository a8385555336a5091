package shop;

import java.io.*;
import java.math.BigInteger;
import java.time.*;

public final class Calc {
    public static final int MAX_VALUE = 99;
    public static final byte LOW = -128;
    public static final char SIGN = '€';
    public static final float TENTH = 0.1f;
    public static final double NOTHING = Double.NaN;
    public static final boolean EXACT = true;
    public static final String MOTTO = "\"`*/\n\0😀";

    private Calc() {}

    public static int add(int a, int b) { return a + b; }
    public static char next(char c, byte step) { return (char) (c + step); }
    public static void check(boolean ok) { if (!ok) throw new IllegalStateException("not ok"); }

    public static String kind(int type) { return "int"; }
    public static String kind(Integer boxed) { return "Integer " + boxed; }
    public static String kind(Object any) { return "Object"; }
    public static String kind(char[] range) { return "char[]"; }
    public static String kind(java.util.Date date) { return "util"; }
    public static String kind(java.sql.Date date) { return "sql"; }
    @Deprecated public static String kindInt() { return "kindInt"; }

    public static String blankToNull(String text) { return text.isBlank() ? null : text; }
    public static String echo(String text) { return text; }
    public static Instant later(Instant time, Duration by) { return time.plus(by); }
    public static BigInteger square(BigInteger big) { return big.pow(2); }
    public static long copy(InputStream in, OutputStream out) throws IOException { return in.transferTo(out); }
    public static InputStream open(byte[] bytes) { return new ByteArrayInputStream(bytes); }
    public static int readByte(int ctx, int Calc, int $, int 名前) { return ctx + Calc + $ + 名前; }
}
