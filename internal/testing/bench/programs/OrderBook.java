// kind: library
// Matches limit orders: tree maps with comparators, deques, and views of ranges.
import java.util.*;

public class OrderBook extends Harness {
    static final class Order {
        final int id;
        int left;

        Order(int id, int left) {
            this.id = id;
            this.left = left;
        }
    }

    static long match(TreeMap<Long, ArrayDeque<Order>> side, long limit, Order order, long hash) {
        while (order.left > 0 && !side.isEmpty()) {
            Map.Entry<Long, ArrayDeque<Order>> best = side.firstEntry();
            if (side.comparator().compare(best.getKey(), limit) > 0) break;
            Order resting = best.getValue().peekFirst();
            int traded = Math.min(order.left, resting.left);
            order.left -= traded;
            resting.left -= traded;
            hash = mix(hash, resting.id * best.getKey() + traded);
            if (resting.left == 0) best.getValue().pollFirst();
            if (best.getValue().isEmpty()) side.pollFirstEntry();
        }
        return hash;
    }

    @Override long iteration() {
        Rng rng = new Rng(2);
        TreeMap<Long, ArrayDeque<Order>> bids = new TreeMap<>(Comparator.reverseOrder()), asks = new TreeMap<>(Comparator.naturalOrder());
        long hash = 0;
        for (int id = 0; id < 100_000; id++) {
            boolean buys = rng.nextInt(2) == 0;
            long price = 10_000 + rng.nextInt(2000) + (buys ? -600 : 600);
            Order order = new Order(id, 1 + rng.nextInt(100));
            hash = match(buys ? asks : bids, price, order, hash);
            if (order.left > 0) (buys ? bids : asks).computeIfAbsent(price, p -> new ArrayDeque<>()).addLast(order);
            if (id % 32 == 0) {
                for (ArrayDeque<Order> level : asks.subMap(price, true, price + 40, false).values()) hash += level.size();
            }
        }
        return hash;
    }

    public static void main(String[] args) throws Exception { new OrderBook().run(args); }
}
