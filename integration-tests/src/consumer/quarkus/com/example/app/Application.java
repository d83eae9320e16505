package com.example.app;

import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.io.IOException;

/** Runs the program under Quarkus's class loader. */
@QuarkusMain
public class Application implements QuarkusApplication {
    @Override
    public int run(String... args) throws IOException {
        Main.main(args);
        return 0;
    }
}
