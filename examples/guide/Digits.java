/** Sums the digits of many numbers. Each call of round makes many calls of digitSum, which climbs the tiers. */
public class Digits {
    static int digitSum(int n) {
        int sum = 0;
        for (; n > 0; n /= 10) sum += n % 10;
        return sum;
    }

    static int start = 1_000_000;

    static long round() {
        long total = 0;
        for (int n = start; n < start + 400; n++) total += digitSum(n);
        return total;
    }
}
