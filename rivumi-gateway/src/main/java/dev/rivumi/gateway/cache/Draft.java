package dev.rivumi.gateway.cache;

/** A download on its way into the cache. No method fails: a draft that cannot be written is given up. */
public interface Draft extends AutoCloseable {
    /** Keeps nothing. */
    Draft NONE = new Draft() {
        @Override
        public void append(byte[] bytes, int length) {}

        @Override
        public void commit() {}

        @Override
        public void close() {}
    };

    /** Adds the next bytes of the body. */
    void append(byte[] bytes, int length);

    /** Says that the body is whole, and lets others find it. */
    void commit();

    /** Discards it, unless it was committed. */
    @Override
    void close();
}
