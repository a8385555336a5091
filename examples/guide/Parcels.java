import java.util.Arrays;

/** Three methods whose optimised code loses a bet late in the run. */
public class Parcels {
    interface Carrier { int price(int grams); }
    record Post() implements Carrier { public int price(int grams) { return 300 + grams / 8; } }
    record Courier() implements Carrier { public int price(int grams) { return 900 + grams / 16; } }
    record Freight() implements Carrier { public int price(int grams) { return 4000 + grams / 64; } }
    record Bicycle() implements Carrier { public int price(int grams) { return 500 + grams; } }

    static final Carrier[] CARRIERS = {new Post(), new Courier(), new Freight(), new Bicycle()};
    static final Carrier[] chosen = new Carrier[20_000];
    static final String[] labels = new String[20_000];
    static int day;

    static {
        Arrays.fill(chosen, CARRIERS[0]);
        Arrays.fill(labels, "fragile");
    }

    /** A polymorphic call: from day 400 there are four carriers. */
    static long carriers() {
        if (day++ == 400) Arrays.setAll(chosen, i -> CARRIERS[i % CARRIERS.length]);
        return quote();
    }

    static long quote() {
        long total = 0;
        for (int i = 0; i < chosen.length; i++) total += chosen[i].price(i);
        return total;
    }

    /** A null: from day 600 one label is missing. */
    static long labels() {
        labels[7] = day++ < 600 ? labels[0] : null;
        return letters();
    }

    static long letters() {
        long letters = 0;
        for (String label : labels) {
            try {
                letters += label.length();
            } catch (NullPointerException e) {
                letters--;
            }
        }
        return letters;
    }

    /** A rare branch: day 900 is a holiday. */
    static long holiday() {
        long total = 0;
        for (int parcel = 0; parcel < 20_000; parcel++) {
            if (day == 900) total += 50;
            total += parcel % 7;
        }
        day++;
        return total;
    }

    public static void main(String[] args) {
        long total = 0;
        for (day = 0; day < 3000; ) total += carriers();
        for (day = 0; day < 3000; ) total += labels();
        for (day = 0; day < 3000; ) total += holiday();
        System.out.println(total);
    }
}
