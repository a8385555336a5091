// kind: threads
// Sums an array by fork-join tasks that split it down to single elements, so that the tasks are nearly all the work.
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveTask;

public class SmallTasks extends Harness {
    final int[] values = new int[400_000];
    final ForkJoinPool pool = new ForkJoinPool();

    SmallTasks() {
        Rng rng = new Rng(1);
        for (int i = 0; i < values.length; i++) values[i] = rng.nextInt();
    }

    final class Sum extends RecursiveTask<Long> {
        final int from, to;

        Sum(int from, int to) { this.from = from; this.to = to; }

        protected Long compute() {
            if (to - from == 1) return (long) values[from];
            int middle = (from + to) >>> 1;
            Sum left = new Sum(from, middle);
            left.fork();
            return new Sum(middle, to).compute() + left.join();
        }
    }

    long iteration() { return pool.invoke(new Sum(0, values.length)); }

    public static void main(String[] args) throws Exception { new SmallTasks().run(args); }
}
