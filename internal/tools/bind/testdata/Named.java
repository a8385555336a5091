package shop;

public interface Named {
    String name();
    long cents();
    default boolean costsLessThan(Named other) { return cents() < other.cents(); }
    default String label() { return "<" + name() + ">"; }
}
