package shop;

public record Item(String name, long cents) implements Named {}
