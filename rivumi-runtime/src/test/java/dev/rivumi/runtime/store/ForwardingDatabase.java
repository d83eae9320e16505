package dev.rivumi.runtime.store;

import dev.rivumi.runtime.sql.Database;

/** A real database, for a test to change its writes. */
abstract class ForwardingDatabase implements Database {
    final Database real;

    ForwardingDatabase(Database real) {
        this.real = real;
    }

    @Override
    public <T> T read(Work<T> work) {
        return real.read(work);
    }

    @Override
    public String place() {
        return real.place();
    }

    @Override
    public void close() {
        real.close();
    }
}
