package dev.rivumi.runtime.store;

import dev.rivumi.runtime.sql.Database;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** A real database that lets a test act just before one of its calls. */
final class InterceptedDatabase extends ForwardingDatabase {
    private Runnable before = () -> {};
    private int writes;

    InterceptedDatabase(Database real) {
        super(real);
    }

    /** Acts once, before the given call from now, counted from 0. The result says whether that has come. */
    AtomicBoolean beforeCall(int number, Runnable action) {
        AtomicInteger calls = new AtomicInteger();
        AtomicBoolean acted = new AtomicBoolean();
        before = () -> {
            if (calls.getAndIncrement() == number) {
                acted.set(true);
                action.run();
            }
        };
        return acted;
    }

    int writes() {
        return writes;
    }

    @Override
    public <T> T read(Work<T> work) {
        before.run();
        return real.read(work);
    }

    @Override
    public <T> T write(Work<T> work) {
        before.run();
        writes++;
        return real.write(work);
    }
}
