/** One call with one long loop, which can only get faster by being replaced while it runs. */
public class Collatz {
    public static void main(String[] args) {
        long n = 27;
        for (int lap = 0; lap < 200; lap++) {
            long start = System.nanoTime();
            for (int step = 0; step < 20_000; step++) {
                n = n == 1 ? step + 2 : n % 2 == 0 ? n / 2 : 3 * n + 1;
            }
            System.out.println("lap " + lap + ": " + (System.nanoTime() - start) + " ns, at " + n);
        }
    }
}
