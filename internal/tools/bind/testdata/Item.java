package shop;

public record Item(String name, long cents) implements Named {
    public long times(int count, int extra) { return cents * count + extra; }
}
