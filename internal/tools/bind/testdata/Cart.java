package shop;

import java.util.*;
import java.util.function.*;

public class Cart extends Shelf<Item> implements Comparable<Cart> {
    public enum Size {
        SMALL, EXTRA_LARGE { public int litres() { return 60; } };

        public int litres() { return 10; }
    }

    public interface Discount {
        long apply(Item item, Size size);
    }

    public static int made;
    public final int limit = 3;
    public Size size = Size.SMALL;
    public List<Size> spares;

    public Cart() { made++; }
    public Cart(Size size, Item... items) { this(); this.size = size; for (Item item : items) put(item); }

    @Override public Cart self() { return this; }
    @Override public int compareTo(Cart other) { return size() - other.size(); }

    public Item find(String name) { return all().stream().filter(i -> i.name().equals(name)).findAny().orElse(null); }
    public long total() { return total((item, size) -> item.cents()); }
    public long total(Discount discount) { return all().stream().mapToLong(i -> discount.apply(i, size)).sum(); }
    public <R> List<R> map(Function<? super Item, ? extends R> func) { return all().stream().<R>map(func).toList(); }
    public void sort(Comparator<Item> order) { items.sort(order); }
    public Object pick(Supplier<Size> supplier) { return supplier.get().litres(); }

    public Map<String, List<Item>> byName() {
        Map<String, List<Item>> groups = new HashMap<>();
        all().forEach(item -> groups.computeIfAbsent(item.name(), name -> new ArrayList<>()).add(item));
        return groups;
    }
}

class Shelf<T> {
    final List<T> items = new ArrayList<>();

    public void put(T item) { items.add(item); }
    public List<T> all() { return items; }
    public int size() { return items.size(); }
    public Shelf<T> self() { return this; }
}
