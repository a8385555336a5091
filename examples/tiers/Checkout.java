/**
 * A till that prices baskets. Run it with the compilation log on (make run) to watch one method
 * climb the tiers, lose two bets that its optimised code had made, and recover from each.
 */
public class Checkout {
    static class Discount {
        int apply(int cents) { return cents - cents / 10; }
    }

    /** Not loaded until the sale begins, so until then Discount.apply has a single target. */
    static class TwoForOne extends Discount {
        @Override int apply(int cents) { return cents / 2; }

        static Discount create() { return new TwoForOne(); }
    }

    static int price(int cents, Discount discount) {
        if (cents < 0) return cents; // a refund
        return discount.apply(cents);
    }

    static void trade(String story, int lowestPrice, Discount discount) {
        System.out.println();
        System.out.println(story);
        long takings = 0;
        for (int day = 0; day < 20; day++) {
            for (int item = 0; item < 1000; item++) takings += price(lowestPrice + item, discount);
        }
        System.out.println("takings: " + takings);
    }

    public static void main(String[] args) {
        trade("1. price gets hot: level 3 profiles it, and level 4 bets that there are no refunds.", 100, new Discount());
        trade("2. A refund comes: the code traps to the interpreter and is compiled again.", -50, new Discount());
        System.out.println();
        System.out.println("3. A subclass is loaded: code that inlined Discount.apply is thrown away.");
        trade("4. price is compiled once more, for both discounts.", 100, TwoForOne.create());
    }
}
