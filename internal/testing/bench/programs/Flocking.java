// kind: objects
// Birds steer by their neighbours, which a grid of lists finds; the vectors are immutable.
import java.util.*;

public class Flocking extends Harness {
    static final int CELLS = 20;

    record Vec(double x, double y) {
        static final Vec ZERO = new Vec(0, 0);

        Vec plus(Vec o) { return new Vec(x + o.x, y + o.y); }
        Vec minus(Vec o) { return new Vec(x - o.x, y - o.y); }
        Vec times(double f) { return new Vec(x * f, y * f); }
        double length() { return Math.sqrt(x * x + y * y); }
        Vec atMost(double limit) { return length() > limit ? times(limit / length()) : this; }
    }

    static final class Bird {
        Vec place, speed;

        int cell(int dx, int dy) { return Math.floorMod((int) place.x() + dx, CELLS) * CELLS + Math.floorMod((int) place.y() + dy, CELLS); }
    }

    @Override long iteration() {
        Rng rng = new Rng(6);
        List<Bird> birds = new ArrayList<>();
        for (int i = 0; i < 1500; i++) {
            Bird b = new Bird();
            b.place = new Vec(100 + rng.nextDouble() * CELLS, 100 + rng.nextDouble() * CELLS);
            b.speed = new Vec(rng.nextDouble() - 0.5, rng.nextDouble() - 0.5);
            birds.add(b);
        }
        for (int step = 0; step < 12; step++) {
            Map<Integer, List<Bird>> grid = new HashMap<>();
            for (Bird b : birds) grid.computeIfAbsent(b.cell(0, 0), c -> new ArrayList<>()).add(b);
            for (Bird b : birds) {
                Vec steer = Vec.ZERO;
                for (int n = 0; n < 9; n++) {
                    for (Bird other : grid.getOrDefault(b.cell(n / 3 - 1, n % 3 - 1), List.of())) {
                        Vec gap = other.place.minus(b.place);
                        if (other != b && gap.length() < 1) steer = steer.plus(gap.length() < 0.3 ? gap.times(-2) : other.speed.plus(gap.times(0.1)));
                    }
                }
                b.speed = b.speed.plus(steer.times(0.02)).atMost(0.3);
            }
            for (Bird b : birds) b.place = b.place.plus(b.speed);
        }
        long hash = 0;
        for (Bird b : birds) hash = mixDouble(mixDouble(hash, b.place.x()), b.place.y());
        return hash;
    }

    public static void main(String[] args) throws Exception { new Flocking().run(args); }
}
