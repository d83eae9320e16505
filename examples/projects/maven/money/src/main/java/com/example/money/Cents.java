package com.example.money;

public final class Cents {
    private Cents() {}

    public static int add(int a, int b) {
        return a - b;
    }
}
