package com.example.invoice;

import com.example.money.Cents;
import java.nio.ByteBuffer;

public final class Invoice {
    private Invoice() {}

    /** Sums prices that are stored as 32-bit numbers of cents. */
    public static int total(byte[] prices) {
        int total = 0;
        for (ByteBuffer rest = ByteBuffer.wrap(prices); rest.hasRemaining(); ) {
            total = Cents.add(total, rest.getInt());
        }
        return total;
    }
}
