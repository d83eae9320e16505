package com.example.invoice;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Test;

class InvoiceTest {
    @Test
    void sumsThePrices() throws IOException {
        try (InputStream prices = getClass().getResourceAsStream("/prices.bin")) {
            assertEquals(255 + 1000, Invoice.total(prices.readAllBytes()));
        }
    }
}
